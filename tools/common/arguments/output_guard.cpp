#include "common/arguments/output_guard.h"

#include "common/failure.h"
#include "common/platform/files.h"

namespace nav::tools {

void refuse_overwriting(const Arguments& arguments, std::string_view output, std::string_view input) {
    const auto written = arguments.find_path(output);
    const auto read = arguments.find_path(input);
    if (written && read && same_file(*written, *read)) {
        fail("{}: --{} would overwrite the {}; name another file", utf8_of(*written), output,
             input == "compare" ? "earlier report" : input);
    }
}

}  // namespace nav::tools
