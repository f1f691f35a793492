#pragma once

#include "nav/text.h"

// The runtime's own error messages need `did_you_mean` and `excerpt`, so they are the only parts of nav/text.h that it
// defines.

namespace nav::detail {

using text::did_you_mean;
using text::excerpt;

/// Returns `did_you_mean`, or else "; choose from" and the names if there are at most `most_listed`.
std::string suggestion_for(std::string_view word, std::span<const std::string> names, std::size_t most_listed);

}  // namespace nav::detail
