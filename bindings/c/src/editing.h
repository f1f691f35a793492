#pragma once

#include <functional>

#include "nav/edit.h"
#include "nav/nav.h"

namespace nav::c {

/// Makes an edit as a part of the thread's open `nav_world_edit` of this world, or else as a change of its own. Check
/// arguments inside `change`, so that a bad one fails the whole group.
LibnavResult edit(const char* function, LibnavWorld world, const std::function<void(Edit&)>& change) noexcept;

}  // namespace nav::c
