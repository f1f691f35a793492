#include "common/output/html_page.h"

#include <fmt/format.h>

#include "common/failure.h"
#include "common/input/text.h"
#include "common/output/escape.h"

namespace nav::tools {

std::string html_page(std::string_view title, const PageCode& code, const Json& data) {
    if (code.script.empty()) fail("this build has no HTML pages; install Node.js and build it again");
    // JSON has a `<` only within strings, where this escape keeps any text from ending the script element.
    const std::string json = replaced(data.dump(), "<", "\\u003c");
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>{}</title>
<style>{}</style>
</head>
<body>
<noscript>This page needs JavaScript. It uses no network.</noscript>
<script type="application/json" id="data">{}</script>
<script>{}</script>
</body>
</html>
)",
                       xml_text(title), code.style, json, code.script);
}

std::string base64(ByteView bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string out;
    out.reserve((bytes.size() + 2) / 3 * 4);
    for (std::size_t first = 0; first < bytes.size(); first += 3) {
        const std::size_t count = std::min<std::size_t>(3, bytes.size() - first);
        std::uint32_t group = 0;
        for (std::size_t i = 0; i < count; ++i)
            group |= std::to_integer<std::uint32_t>(bytes[first + i]) << (16 - 8 * i);
        for (std::size_t i = 0; i < 4; ++i) out += i <= count ? digits[group >> (18 - 6 * i) & 63] : '=';
    }
    return out;
}

}  // namespace nav::tools
