#pragma once

#include "navquery/export/model.h"

// The contents of a model's files. It has at least one object.

namespace nav::tools {

/// Binary glTF 2.0. Each object is a node at its own centre, so that 32-bit vertices are precise anywhere.
std::string glb_file(const Model& model);

/// `library` is the name of the file beside it that holds `mtl_file`.
std::string obj_file(const Model& model, std::string_view library);
std::string mtl_file(const Model& model);

/// A name as one word that means nothing to a reader of OBJ.
std::string obj_word(std::string_view name);

}  // namespace nav::tools
