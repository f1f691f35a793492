#pragma once

#include "authoring/text/text.h"
#include "authoring/text/written.h"
#include "base/ascii.h"
#include "base/bytes.h"
#include "base/message.h"
#include "base/utf8.h"

namespace nav::tools {

using detail::as_bytes;
using detail::as_text;
using detail::Bytes;
using detail::ByteView;
using detail::coordinate_problem;
using detail::decode_text;
using detail::did_you_mean;
using detail::excerpt;
using detail::first_sequence;
using detail::has_decimal_comma;
using detail::hash_bytes;
using detail::is_blank;
using detail::Lines;
using detail::long_line_problem;
using detail::lower_case;
using detail::max_line_bytes;
using detail::max_name_bytes;
using detail::max_nesting;
using detail::number_problem;
using detail::parse_integer;
using detail::parse_number;
using detail::read_text;
using detail::slip_hint;
using detail::steers_terminal;
using detail::take_word;
using detail::trimmed;
using detail::valid_utf8;
using detail::written_path;

}  // namespace nav::tools
