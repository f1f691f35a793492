#pragma once

#include "classes.h"

namespace nav::godot {

/// Describes LibnavNativeBaker, which bakes a manifest as navbake does.
Class baker_class();

}  // namespace nav::godot
