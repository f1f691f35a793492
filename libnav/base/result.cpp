#include "nav/result.h"

#include "base/enum_name.h"

namespace nav {

std::string_view to_string(ErrorCode code) {
    return detail::enum_name(code, {"other", "invalid_argument", "unknown_name", "file_missing", "io", "invalid_input",
                                    "damaged", "newer_format", "changed", "incompatible", "needs_collision",
                                    "limit_exceeded", "out_of_memory", "cancelled"});
}

}  // namespace nav
