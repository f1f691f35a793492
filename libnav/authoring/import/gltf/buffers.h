#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>

#include "authoring/import/gltf/document.h"
#include "authoring/import/unpack_budget.h"

namespace nav::detail {

/// The bytes behind a glTF's buffer views. Only those asked for are read and decompressed, so a missing file of
/// textures or animation is no obstacle. The arguments must outlive it, and it must outlive its views.
class GltfBuffers {
public:
    /// `embedded` is a GLB's binary chunk. `import_scene` describes `project`.
    GltfBuffers(const GltfDocument& document, std::optional<ByteView> embedded, const std::filesystem::path& file,
                const std::filesystem::path& project)
        : document_(document), embedded_(embedded), file_(file), project_(project) {}

    ByteView view(int index);

    /// The budget grows with each file that is read.
    UnpackBudget& budget() { return budget_; }
    /// Throws `Failure` if that many more bytes are over the limit on decompressed data, or over the budget.
    void reserve_decompressed(std::uint64_t bytes);

    /// The files read so far, relative to the glTF's folder.
    [[nodiscard]] const std::vector<std::filesystem::path>& companions() const { return companions_; }
    /// Warnings about the files read so far, without the glTF's name in front.
    [[nodiscard]] const std::set<std::string>& warnings() const { return warnings_; }

private:
    ByteView buffer(int index);
    ByteView load(int index);
    ByteView load_file(std::string_view uri);
    ByteView slice(int buffer_index, std::uint64_t offset, std::uint64_t size);
    ByteView decompress(int index, const tinygltf::Value& meshopt);

    const GltfDocument& document_;
    std::optional<ByteView> embedded_;
    const std::filesystem::path& file_;
    const std::filesystem::path& project_;
    std::map<int, Bytes> data_uris_;
    std::map<std::filesystem::path, Bytes> files_;
    std::map<int, Bytes> decompressed_;
    std::uint64_t decompressed_bytes_ = 0;
    UnpackBudget budget_;
    std::vector<std::filesystem::path> companions_;
    std::set<std::string> warnings_;
};

}  // namespace nav::detail
