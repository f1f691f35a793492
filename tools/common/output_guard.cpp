#include "common/output_guard.h"

#include <filesystem>

#include "core/failure.h"

namespace nav::tools {

void refuse_overwriting(const Arguments& arguments, std::string_view output, std::string_view input) {
    const auto written = arguments.find<std::string>(output);
    const auto read = arguments.find<std::string>(input);
    if (std::error_code ignored; written && read && std::filesystem::equivalent(*written, *read, ignored)) {
        detail::fail("{}: --{} would overwrite the {}; name another file", *written, output,
                     input == "compare" ? "earlier report" : input);
    }
}

}  // namespace nav::tools
