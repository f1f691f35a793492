#include "common/output_guard.h"

#include "core/failure.h"
#include "core/paths.h"
#include "core/system.h"

namespace nav::tools {

void refuse_overwriting(const Arguments& arguments, std::string_view output, std::string_view input) {
    const auto written = arguments.find_path(output);
    const auto read = arguments.find_path(input);
    if (written && read && detail::same_file(*written, *read)) {
        detail::fail("{}: --{} would overwrite the {}; name another file", detail::utf8_of(*written), output,
                     input == "compare" ? "earlier report" : input);
    }
}

}  // namespace nav::tools
