#pragma once

#include "nav/flow_field.h"

namespace nav::detail {

/// Returns one form for all the options that give the same field.
FlowOptions canonical_flow_options(FlowOptions options);

}  // namespace nav::detail
