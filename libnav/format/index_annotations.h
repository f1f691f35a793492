#pragma once

#include <index_generated.h>

#include "format/index.h"
#include "format/payload_reader.h"

// The stored form of an index's modifiers, links, medium rules and entities.

namespace nav::detail {

struct StoredAnnotations {
    std::vector<flatbuffers::Offset<schema::IndexModifier>> modifiers;
    std::vector<flatbuffers::Offset<schema::IndexLink>> links;
    std::vector<flatbuffers::Offset<schema::IndexMediumRule>> rules;
    std::vector<flatbuffers::Offset<schema::IndexEntity>> entities;
};

StoredAnnotations encode_annotations(flatbuffers::FlatBufferBuilder& builder, const Index& index);

/// Fills in `annotations` and `entities` of an index that has its sublevels. Throws `Failure`.
void decode_annotations(PayloadReader& reader, const schema::WorldIndex& root, Index& index);

}  // namespace nav::detail
