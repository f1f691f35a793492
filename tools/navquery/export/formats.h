#pragma once

#include "navquery/export/model.h"

// Each function returns the contents of a file. The model must have at least one object.

namespace nav::tools {

/// Binary glTF 2.0. Each object is a node at its own centre, so that 32-bit vertices are precise anywhere.
std::string glb_file(const Model& model);

/// `library` is the name of the file beside it that holds `mtl_file`.
std::string obj_file(const Model& model, std::string_view library);
std::string mtl_file(const Model& model);

/// Turns a name into one word without the characters that have a meaning in OBJ.
std::string obj_word(std::string_view name);

}  // namespace nav::tools
