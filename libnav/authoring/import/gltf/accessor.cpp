#include "authoring/import/gltf/accessor.h"

#include <algorithm>
#include <cstring>

#include "authoring/import/file_limits.h"
#include "authoring/import/gltf/place.h"

namespace nav::detail {
namespace {

template <class T>
T unaligned(const std::byte* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

std::uint32_t stored_unsigned(const std::byte* bytes, std::size_t size) {
    if (size == 1) return unaligned<std::uint8_t>(bytes);
    return size == 2 ? unaligned<std::uint16_t>(bytes) : unaligned<std::uint32_t>(bytes);
}

std::size_t unsigned_component_bytes(int type) {
    if (type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE) return 1;
    if (type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT) return 2;
    if (type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT) return 4;
    fail_input("componentType {} is not allowed here", type);
}

std::size_t any_component_bytes(int type) {
    if (type == TINYGLTF_COMPONENT_TYPE_BYTE) return 1;
    if (type == TINYGLTF_COMPONENT_TYPE_SHORT) return 2;
    return type == TINYGLTF_COMPONENT_TYPE_FLOAT ? 4 : unsigned_component_bytes(type);
}

ByteView part_of_view(GltfBuffers& buffers, int view, std::uint64_t offset, std::uint64_t size) {
    const ByteView bytes = buffers.view(view);
    if (offset + size > bytes.size()) {
        fail_input("it ends at byte {}, but bufferViews[{}] has {}", offset + size, view, bytes.size());
    }
    return bytes.subspan(offset, size);
}

}  // namespace

GltfAccessor::GltfAccessor(const tinygltf::Model& model, GltfBuffers& buffers, int index, int type) {
    inside_element("accessors", index, [&] {
        const tinygltf::Accessor& accessor = model.accessors[index];
        const bool scalar = type == TINYGLTF_TYPE_SCALAR;
        const int components = tinygltf::GetNumComponentsInType(type);
        if (accessor.type != type)
            fail_input("its type must be {}", scalar                       ? "SCALAR"
                                              : type == TINYGLTF_TYPE_MAT4 ? "MAT4"
                                                                           : fmt::format("VEC{}", components));
        if (accessor.count > max_stored_vertices) {
            fail(ErrorCode::limit_exceeded, "its count of {} is over the limit of {}", accessor.count,
                 max_stored_vertices);
        }
        size_ = accessor.count;
        component_type_ = accessor.componentType;
        normalized_ = accessor.normalized;
        component_bytes_ = scalar ? unsigned_component_bytes(component_type_) : any_component_bytes(component_type_);
        element_bytes_ = component_bytes_ * components;
        if (size_ == 0) return;
        if (accessor.bufferView >= 0) {
            const std::size_t view_stride = model.bufferViews[accessor.bufferView].byteStride;
            stride_ = view_stride == 0 ? element_bytes_ : view_stride;
            if (stride_ < element_bytes_)
                fail_input("its elements of {} bytes overlap at a stride of {}", element_bytes_, stride_);
            dense_ =
                part_of_view(buffers, accessor.bufferView, accessor.byteOffset, (size_ - 1) * stride_ + element_bytes_);
        }
        if (accessor.sparse.isSparse) read_sparse(accessor, buffers);
        // Elements that are not stored take no room in the file, but do in the tables that index them.
        if (accessor.bufferView < 0) buffers.budget().spend(size_ * sizeof(std::uint32_t));
    });
}

void GltfAccessor::read_sparse(const tinygltf::Accessor& accessor, GltfBuffers& buffers) {
    const auto& [indices, values] = std::tie(accessor.sparse.indices, accessor.sparse.values);
    const auto count = static_cast<std::size_t>(accessor.sparse.count);
    const std::size_t index_bytes = unsigned_component_bytes(indices.componentType);
    const ByteView stored = part_of_view(buffers, indices.bufferView, indices.byteOffset, count * index_bytes);
    sparse_values_ = part_of_view(buffers, values.bufferView, values.byteOffset, count * element_bytes_);
    buffers.budget().spend(count * sizeof(std::uint32_t));
    for (std::size_t i = 0; i < count; ++i) {
        const std::uint32_t element = stored_unsigned(&stored[i * index_bytes], index_bytes);
        if (element >= size_) fail_input("a sparse index is {}, but there are {} elements", element, size_);
        if (i > 0 && element <= sparse_elements_.back()) fail_input("its sparse indices do not increase");
        sparse_elements_.push_back(element);
    }
}

const std::byte* GltfAccessor::find(std::size_t element) const {
    const auto sparse = std::ranges::lower_bound(sparse_elements_, element);
    if (sparse != sparse_elements_.end() && *sparse == element) {
        return &sparse_values_[(sparse - sparse_elements_.begin()) * element_bytes_];
    }
    return dense_.empty() ? nullptr : &dense_[element * stride_];
}

double GltfAccessor::component(std::size_t element, std::size_t which) const {
    const std::byte* bytes = find(element);
    if (bytes == nullptr) return 0;
    bytes += which * component_bytes_;
    if (component_type_ == TINYGLTF_COMPONENT_TYPE_FLOAT) return unaligned<float>(bytes);
    double stored = stored_unsigned(bytes, component_bytes_);
    if (component_type_ == TINYGLTF_COMPONENT_TYPE_BYTE) stored = unaligned<std::int8_t>(bytes);
    if (component_type_ == TINYGLTF_COMPONENT_TYPE_SHORT) stored = unaligned<std::int16_t>(bytes);
    return normalized_ ? normalized_component(stored, component_type_) : stored;
}

std::uint32_t GltfAccessor::integer(std::size_t element) const {
    const std::byte* bytes = find(element);
    return bytes == nullptr ? 0 : stored_unsigned(bytes, component_bytes_);
}

double normalized_component(double stored, int component_type) {
    switch (component_type) {
        case TINYGLTF_COMPONENT_TYPE_BYTE:
            return std::max(stored / INT8_MAX, -1.0);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
            return stored / UINT8_MAX;
        case TINYGLTF_COMPONENT_TYPE_SHORT:
            return std::max(stored / INT16_MAX, -1.0);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
            return stored / UINT16_MAX;
        default:
            return stored;
    }
}

}  // namespace nav::detail
