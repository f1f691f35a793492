#include "fuzz/targets.h"
#include "import/obj.h"

namespace nav::fuzz {

Targets level_targets() {
    return {{"obj", [](std::string_view bytes) { detail::parse_obj(bytes, "fuzz.obj"); }}};
}

}  // namespace nav::fuzz
