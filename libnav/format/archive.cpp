#include "format/archive.h"

#include <cmath>

#include "archive_generated.h"
#include "format/payload_reader.h"

namespace nav::detail {

Archive::Archive(FileKind kind, ByteView file, std::string_view name) : is_reading_(true), name_(name) {
    const Bytes payload = unpack_container(kind, file, name);
    try {
        PayloadReader reader(payload);
        const auto& root = reader.root<schema::Archive>(schema::VerifyArchiveBuffer);
        integers_ = copy_of(*root.integers());
        numbers_ = copy_of(*root.numbers());
        characters_.assign(root.characters()->begin(), root.characters()->end());
    } catch (const Failure& failure) {
        fail_damaged("{}: damaged: {}", name, failure.what());
    }
}

Bytes Archive::pack(FileKind kind) const {
    flatbuffers::FlatBufferBuilder builder;
    const std::vector<std::uint8_t> characters(characters_.begin(), characters_.end());
    schema::FinishArchiveBuffer(builder, schema::CreateArchiveDirect(builder, &integers_, &numbers_, &characters));
    return pack_container(kind, std::as_bytes(std::span(builder.GetBufferPointer(), builder.GetSize())));
}

void Archive::require(bool holds, std::string_view what) const {
    if (is_reading_ && !holds) fail_damaged("{}: damaged: {} is wrong", name_, what);
}

std::size_t Archive::size(std::size_t written) {
    std::uint64_t count = written;
    integer(count);
    // Every item takes at least one value, so a small file cannot ask for much memory.
    require(count <= integers_.size() - integers_read_ + numbers_.size() - numbers_read_, "the size of a list");
    return count;
}

void Archive::integer(std::uint64_t& value) {
    if (!is_reading_) return integers_.push_back(value);
    require(integers_read_ < integers_.size(), "its length");
    value = integers_[integers_read_++];
}

void Archive::item(double& value) {
    if (!is_reading_) return numbers_.push_back(value);
    require(numbers_read_ < numbers_.size(), "its length");
    value = numbers_[numbers_read_++];
    require(!std::isnan(value), "a number");
}

void Archive::item(std::string& value) {
    std::uint64_t count = value.size();
    integer(count);
    if (!is_reading_) {
        characters_ += value;
        return;
    }
    require(count <= characters_.size() - characters_read_, "the size of a text");
    value = characters_.substr(characters_read_, count);
    characters_read_ += count;
}

void Archive::item(Vec3& value) {
    for (int axis = 0; axis < 3; ++axis) {
        item(value[axis]);
        require(std::isfinite(value[axis]), "a point");
    }
}

/// An empty box has infinite corners.
void Archive::item(Bounds& value) {
    for (int axis = 0; axis < 3; ++axis) {
        item(value.min[axis]);
        item(value.max[axis]);
    }
}

}  // namespace nav::detail
