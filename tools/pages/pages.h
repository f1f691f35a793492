#pragma once

#include <string_view>

// The folders beside this file, bundled by the build.

namespace nav::tools {

/// A page's script and style sheet. Both are empty in a build that was made without Node.js.
struct PageCode {
    std::string_view script;
    std::string_view style;
};

PageCode viewer_page();
/// The page that navmem and navbench write.
PageCode reports_page();

}  // namespace nav::tools
