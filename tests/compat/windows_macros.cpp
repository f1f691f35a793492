// A game may include windows.h first, whose macros take some common words. This file must compile.

// The standard headers know of those macros.
#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <future>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

// NOLINTBEGIN
#define min(a, b) broken
#define max(a, b) broken
#define near
#define far
#define small char
#define interface struct
// NOLINTEND

#include <nav/agents.h>
#include <nav/async.h>
#include <nav/bake.h>
#include <nav/bake_world.h>
#include <nav/cells.h>
#include <nav/contents.h>
#include <nav/diff.h>
#include <nav/edit.h>
#include <nav/entities.h>
#include <nav/explain.h>
#include <nav/extra_entities.h>
#include <nav/file_source.h>
#include <nav/flow_field.h>
#include <nav/follower.h>
#include <nav/geometry.h>
#include <nav/inspect.h>
#include <nav/named_options.h>
#include <nav/needs.h>
#include <nav/obstacle.h>
#include <nav/path_options.h>
#include <nav/profile.h>
#include <nav/query.h>
#include <nav/result.h>
#include <nav/simulation.h>
#include <nav/spatial.h>
#include <nav/stepped_search.h>
#include <nav/text.h>
#include <nav/trajectory.h>
#include <nav/travel.h>
#include <nav/version.h>
#include <nav/world.h>
