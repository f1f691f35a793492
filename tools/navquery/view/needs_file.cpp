#include "navquery/view/needs_file.h"

#include "config/toml_value.h"
#include "core/paths.h"
#include "core/system.h"
#include "core/text.h"

namespace nav::tools {

Option needs_file_option() {
    return {.name = "needs", .type = Type::text, .value_name = "FILE", .help = "A needs file for the page's editor"};
}

Json needs_file_data(const Arguments& arguments) {
    const auto file = arguments.find_path("needs");
    if (!file) return {};
    detail::read_toml(*file);
    const std::string bytes(detail::as_text(detail::read_file(*file)));
    // The editor saves a UTF-8 file with its byte-order mark.
    const std::string mark = bytes.starts_with("\xEF\xBB\xBF") ? bytes.substr(0, 3) : "";
    return Json::Object{{"name", detail::valid_utf8(detail::utf8_of(file->filename()))},
                        {"text", mark + detail::valid_utf8(detail::decode_text(bytes, detail::utf8_of(*file)))}};
}

}  // namespace nav::tools
