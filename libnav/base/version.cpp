#include "base/version.h"

#include "nav/version.h"

namespace nav {

std::string_view detail::release() {
    return NAV_RELEASE;
}

Version library_version() {
    return {detail::release(), detail::format_version};
}

}  // namespace nav
