#pragma once

#include "platform/files.h"
#include "platform/paths.h"
#include "platform/process_memory.h"

namespace nav::tools {

using detail::absolute_path;
using detail::extension_of;
using detail::file_in;
using detail::keep_little_freed_memory;
using detail::make_folders;
using detail::overwrite_file;
using detail::own_program_path;
using detail::path_from_utf8;
using detail::path_kind;
using detail::PathKind;
using detail::read_file;
using detail::remove_if_ordinary_file;
using detail::same_file;
using detail::spare_capped_address_space;
using detail::standard_error_is_terminal;
using detail::utf8_of;

}  // namespace nav::tools
