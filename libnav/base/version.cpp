#include "base/version.h"

namespace nav::detail {

std::string_view release() {
    return NAV_RELEASE;
}

}  // namespace nav::detail
