#pragma once

#include "common/entity_file.h"

namespace nav::tools {

/// A table with the columns x, y and z, optionally `sublevel`, and one for each property. `text` is UTF-8. Throws
/// `Failure`, naming `file`.
std::vector<FileEntity> entities_from_csv(std::string_view text, const std::string& file);

}  // namespace nav::tools
