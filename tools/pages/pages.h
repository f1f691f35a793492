#pragma once

#include <string_view>

// The folders beside this file, bundled by the build.

namespace nav::tools {

/// Both are empty in a build that was made without Node.js.
struct PageCode {
    std::string_view script;
    std::string_view style;
};

PageCode viewer_page();
/// For navmem and navbench.
PageCode reports_page();

}  // namespace nav::tools
