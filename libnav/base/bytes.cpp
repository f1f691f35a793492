#include "base/bytes.h"

// xxHash is compiled in, so that a game has no further library to link.
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace nav::detail {

std::uint64_t hash_bytes(ByteView bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

}  // namespace nav::detail
