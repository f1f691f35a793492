#pragma once

#include "common/input/text.h"
#include "common/json/json.h"
#include "pages/pages.h"

namespace nav::tools {

/// Builds one self-contained page, which may load nothing from anywhere. Its script gets `data` from `pageData()`.
std::string html_page(std::string_view title, const PageCode& code, const Json& data);

/// Encodes bulk numbers, which the page's script gets back from `bytesOf()`.
std::string base64(ByteView bytes);

}  // namespace nav::tools
