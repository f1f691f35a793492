#pragma once

#include "query/path/polyline/leg_editor.h"
#include "query/path/polyline/smoothing.h"
#include "query/path/preferences/altitude.h"
#include "query/path/preferences/clearance.h"

namespace nav::detail {

/// Applies the optional steps that follow any finder, which post_processing.cpp lists. It keeps its scratch memory
/// between calls.
class PostProcessor {
public:
    /// `sees` must have been begun for the traveller's world.
    void apply(const Travel& travel, SightTest& sees, const PathOptions& options, Route& route);

private:
    LegEditor legs_;
    AltitudeShaper altitude_;
    ClearanceShaper clearance_;
    Smoother smoother_;
};

}  // namespace nav::detail
