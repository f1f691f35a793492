#include "fuzz/targets.h"

namespace nav::fuzz {

Targets baked_targets() {
    return {};
}

}  // namespace nav::fuzz
