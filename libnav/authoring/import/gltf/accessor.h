#pragma once

#include "authoring/import/gltf/buffers.h"
#include "nav/geometry.h"

namespace nav::detail {

/// Reads the elements of a glTF accessor in place, whether interleaved, quantised or sparse.
class GltfAccessor {
public:
    /// Throws `Failure` unless the elements are of `type`, a `TINYGLTF_TYPE_*`, and all lie inside their buffers.
    /// A scalar accessor must hold unsigned integers.
    GltfAccessor(const tinygltf::Model& model, GltfBuffers& buffers, int index, int type);

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] double component(std::size_t element, std::size_t which) const;
    [[nodiscard]] Vec3 vector(std::size_t element) const {
        return {component(element, 0), component(element, 1), component(element, 2)};
    }
    [[nodiscard]] std::uint32_t integer(std::size_t element) const;

private:
    void read_sparse(const tinygltf::Accessor& accessor, GltfBuffers& buffers);
    /// Returns null where the element is zero and not stored.
    [[nodiscard]] const std::byte* find(std::size_t element) const;

    std::size_t size_ = 0;
    int component_type_ = 0;
    bool normalized_ = false;
    std::size_t component_bytes_ = 0;
    std::size_t element_bytes_ = 0;
    std::size_t stride_ = 0;
    ByteView dense_;
    std::vector<std::uint32_t> sparse_elements_;
    ByteView sparse_values_;
};

/// The value from -1 or 0 to 1 that an integer of a `TINYGLTF_COMPONENT_TYPE_*` stands for.
double normalized_component(double stored, int component_type);

}  // namespace nav::detail
