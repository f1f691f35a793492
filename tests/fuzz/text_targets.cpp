#include "fuzz/targets.h"

namespace nav::fuzz {

Targets text_targets() {
    return {};
}

}  // namespace nav::fuzz
