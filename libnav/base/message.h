#pragma once

#include "nav/text.h"

// The runtime's own error messages need these two, so they are the only parts of nav/text.h that it defines.

namespace nav::detail {

using text::did_you_mean;
using text::excerpt;

}  // namespace nav::detail
