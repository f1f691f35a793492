#include "navquery/view/needs_file.h"

#include "authoring/text/toml_value.h"
#include "common/files.h"
#include "common/text.h"

namespace nav::tools {

Option needs_file_option() {
    return {.name = "needs", .type = Type::text, .value_name = "FILE", .help = "A needs file for the page's editor"};
}

Json needs_file_data(const Arguments& arguments) {
    const auto file = arguments.find_path("needs");
    if (!file) return {};
    detail::read_toml(*file);
    const std::string bytes(as_text(read_file(*file)));
    // The editor saves a UTF-8 file with its byte-order mark.
    const std::string mark = bytes.starts_with("\xEF\xBB\xBF") ? bytes.substr(0, 3) : "";
    return Json::Object{{"name", valid_utf8(utf8_of(file->filename()))},
                        {"text", mark + valid_utf8(decode_text(bytes, utf8_of(*file)))}};
}

}  // namespace nav::tools
