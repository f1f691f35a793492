#include "navquery/view/needs_file.h"

#include "common/failure.h"
#include "common/input/text.h"
#include "common/platform/files.h"
#include "nav/needs.h"

namespace nav::tools {

Option needs_file_option() {
    return {.name = "needs", .type = Type::text, .value_name = "FILE", .help = "A needs file for the page's editor"};
}

Json needs_file_data(const std::optional<std::filesystem::path>& file) {
    const Json schema = Json::parse(needs_schema_json());
    if (!file) return Json::Object{{"schema", schema}};
    unwrap(check_needs_syntax(*file));
    const std::string bytes(as_text(read_file(*file)));
    // Decoding drops a byte-order mark, but the editor must save a UTF-8 file with the one that it had.
    const std::string bom = bytes.starts_with("\xEF\xBB\xBF") ? bytes.substr(0, 3) : "";
    return Json::Object{{"schema", schema},
                        {"name", valid_utf8(utf8_of(file->filename()))},
                        {"text", bom + valid_utf8(decode_text(bytes, utf8_of(*file)))}};
}

}  // namespace nav::tools
