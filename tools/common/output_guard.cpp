#include "common/output_guard.h"

#include "core/failure.h"
#include "core/paths.h"
#include "core/system.h"

namespace nav::tools {

void refuse_overwriting(const Arguments& arguments, std::string_view output, std::string_view input) {
    const auto written = arguments.find<std::string>(output);
    const auto read = arguments.find<std::string>(input);
    if (written && read && detail::same_file(detail::path_from_utf8(*written), detail::path_from_utf8(*read))) {
        detail::fail("{}: --{} would overwrite the {}; name another file", *written, output,
                     input == "compare" ? "earlier report" : input);
    }
}

}  // namespace nav::tools
