#pragma once

namespace nav::detail {

/// The entities of one snapshot.
class EntityTable {};

}  // namespace nav::detail
