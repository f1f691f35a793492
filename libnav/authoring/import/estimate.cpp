#include "authoring/import/estimate.h"

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "authoring/import/file_limits.h"
#include "authoring/text/text.h"
#include "base/ascii.h"
#include "base/failure.h"
#include "platform/files.h"
#include "platform/paths.h"

// The figures are the sizes of the readers' structures, with the allocator's overhead and the growth of vectors.

namespace nav::detail {
namespace {

constexpr std::size_t estimate_block_bytes = std::size_t{64} << 10;
constexpr double scan_bytes_per_name = 400;
/// A scan is held, encoded and sealed at once.
constexpr double scans_at_once = 2;

struct LineCounts {
    double lines = 0;
    double vertices = 0;
    double faces = 0;
    double corners = 0;
    double names = 0;
    bool wide = false;
    /// The first few hundred characters outside comments.
    std::string start;
};

/// Passes over zero bytes, which is all that UTF-16 and UTF-32 need here.
LineCounts count_lines(const std::filesystem::path& file) {
    LineCounts counts;
    char first = 0;
    int words = 0;
    bool in_word = false;
    bool in_comment = false;
    const auto take = [&](char c) {
        if (c == '\n' || c == '\r') {
            counts.lines += words > 0 ? 1 : 0;
            counts.vertices += first == 'v' ? 1 : 0;
            counts.faces += first == 'f' ? 1 : 0;
            counts.corners += first == 'f' ? std::max(words - 1, 3) : 0;
            counts.names += first == 'o' || first == 'g' || first == 'u' ? 1 : 0;
            first = 0;
            words = 0;
            in_comment = false;
        }
        in_comment = in_comment || c == '#';
        if (in_comment) return;
        const bool is_word = static_cast<unsigned char>(c) > ' ';
        if (is_word && words == 1 && in_word && first == 'v') first = ' ';
        if (is_word && !in_word && words++ == 0) first = static_cast<char>(c | 0x20);
        in_word = is_word;
        if (counts.start.size() < 256) counts.start += c;
    };
    read_blocks(file, estimate_block_bytes, [&](ByteView block) {
        for (const char c : as_text(block)) c == 0 ? void(counts.wide = true) : take(c);
    });
    take('\n');
    return counts;
}

ImportEstimate estimate_obj(const LineCounts& counts, double size) {
    const double triangles = counts.corners - 2 * counts.faces;
    const double polygons = std::min(counts.faces, triangles - counts.faces);
    const double meshes = std::min(counts.names, counts.faces);
    const double scan = meshes * scan_bytes_per_name;
    return {
        size * (counts.wide ? 1.5 : 1) + counts.vertices * 60 + triangles * 20 + polygons * 56 + meshes * 500 + scan,
        scan};
}

ImportEstimate estimate_voxel_map(const LineCounts& counts, double size) {
    double grid = 0;
    if (const std::size_t at = lower_case(counts.start).find("rev_voxel"); at != std::string::npos) {
        std::string header = counts.start.substr(at);
        std::string_view rest = std::string_view(header).substr(0, header.find_first_of("\r\n"));
        take_word(rest);
        grid = 1;
        for (int axis = 0; axis < 3; ++axis) grid *= static_cast<double>(parse_integer(take_word(rest)).value_or(0));
    }
    return {size * (counts.wide ? 1.5 : 1) + counts.lines * 24 + std::max(0.0, grid - counts.lines) * 12.2};
}

/// Follows a glTF's JSON without building it, and notes what bears on memory.
class GltfTally final : public nlohmann::json_sax<nlohmann::json> {
public:
    [[nodiscard]] ImportEstimate estimate(double file_bytes, double json_bytes) const {
        const auto count_of = [&](std::size_t accessor) { return accessor < counts_.size() ? counts_[accessor] : 0; };
        std::vector<double> surfaces;
        std::vector<bool> used(mesh_count_);
        for (const Node& node : nodes_) {
            if (node.mesh < used.size()) used[node.mesh] = true;
        }
        surfaces.resize(used.size());
        double meshes = 0;
        double largest = 0;
        for (const Primitive& primitive : primitives_) {
            if (primitive.mesh >= used.size() || !used[primitive.mesh]) continue;
            const double corners = count_of(primitive.indices == none ? primitive.positions : primitive.indices);
            const double vertices = count_of(primitive.positions);
            const double bytes = (primitive.strip ? corners : corners / 3) * 12 + std::min(vertices, corners) * 24;
            surfaces[primitive.mesh] += 1;
            meshes += bytes + 300;
            largest = std::max(largest, primitive.draco ? 3 * bytes + vertices * 64 : vertices * 32);
        }
        double instances = 0;
        double names = 0;
        for (const Node& node : nodes_) {
            const double parts = node.mesh < surfaces.size() ? surfaces[node.mesh] : 0;
            instances += parts * (node.placements == none ? 1 : count_of(node.placements));
            names += node.named ? 1 + parts : 0;
        }
        const double scan = (names + static_cast<double>(primitives_.size())) * scan_bytes_per_name;
        const double scene = meshes + instances * 104 + static_cast<double>(nodes_.size()) * 200;
        const double parsing = file_bytes + 2 * json_bytes + tree_bytes_ + 1.5 * model_bytes_;
        const double reading = file_bytes + 2 * uri_bytes_ + buffer_bytes_ + model_bytes_ + scene + largest;
        return {std::max({parsing, reading, scene + instances * 32 + scan * scans_at_once}), scan};
    }

    bool null() override { return value(); }
    bool boolean(bool /*value*/) override { return value(); }
    bool number_integer(number_integer_t /*number*/) override { return value(); }
    bool number_unsigned(number_unsigned_t number) override { return whole(static_cast<double>(number)); }
    bool number_float(number_float_t number, const string_t& /*text*/) override { return whole(number); }
    bool binary(binary_t& /*bytes*/) override { return value(); }
    bool string(string_t& text) override {
        tree_bytes_ += 48 + static_cast<double>(text.size());
        if (is_at({"nodes", "", "name"}) && !nodes_.empty()) nodes_.back().named = true;
        if (is_at({"buffers", "", "uri"})) {
            has_uri_ = true;
            uri_bytes_ += static_cast<double>(text.size());
            // The lexer holds it twice more.
            tree_bytes_ += 3 * static_cast<double>(text.size());
        }
        return value();
    }
    bool key(string_t& name) override {
        tree_bytes_ += 72;
        path_.back() = name;
        if (name == "KHR_draco_mesh_compression" && !primitives_.empty()) primitives_.back().draco = true;
        return true;
    }
    bool start_object(std::size_t /*size*/) override {
        const bool is_primitive = is_at({"meshes", "", "primitives", ""});
        if (is_primitive) primitives_.push_back({mesh_count_ - 1});
        if (is_at({"nodes", ""})) nodes_.emplace_back();
        if (is_at({"meshes", ""})) ++mesh_count_;
        if (is_at({"accessors", ""})) counts_.push_back(0);
        if (path_.size() == 2 || is_primitive) model_bytes_ += is_at({"materials", ""}) ? 2400 : 760;
        return enter();
    }
    bool end_object() override {
        path_.pop_back();
        if (is_at({"buffers", ""})) buffer_bytes_ += std::exchange(has_uri_, false) ? length_ : 0;
        if (is_at({"bufferViews", "", "extensions", "*"})) buffer_bytes_ += length_ * std::exchange(stride_, 0);
        return true;
    }
    bool start_array(std::size_t /*size*/) override { return enter(); }
    bool end_array() override {
        path_.pop_back();
        return true;
    }
    bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                     const nlohmann::json::exception& /*error*/) override {
        return false;
    }

private:
    static constexpr std::size_t none = SIZE_MAX;

    struct Primitive {
        std::size_t mesh = none;
        std::size_t positions = none;
        std::size_t indices = none;
        bool strip = false;
        bool draco = false;
    };
    struct Node {
        std::size_t mesh = none;
        std::size_t placements = none;
        bool named = false;
    };

    /// An element of a list has no name, and "*" stands for any.
    [[nodiscard]] bool is_at(std::initializer_list<std::string_view> path) const {
        return std::ranges::equal(path, path_, [](auto wanted, auto& step) { return wanted == "*" || wanted == step; });
    }

    bool value() {
        tree_bytes_ += 22;
        return true;
    }

    bool enter() {
        tree_bytes_ += 48;
        path_.emplace_back();
        return value() && std::ssize(path_) <= max_json_depth;
    }

    bool whole(double number) {
        if (path_.empty() || path_.back().empty() || number < 0 || number > 1e15) return value();
        const auto index = static_cast<std::size_t>(number);
        if (is_at({"accessors", "", "count"}) && !counts_.empty()) counts_.back() = number;
        if (is_at({"buffers", "", "byteLength"}) || is_at({"bufferViews", "", "extensions", "*", "count"})) {
            length_ = number;
        }
        if (is_at({"bufferViews", "", "extensions", "*", "byteStride"})) stride_ = number;
        if (!nodes_.empty()) {
            if (is_at({"nodes", "", "mesh"})) nodes_.back().mesh = index;
            if (is_at({"nodes", "", "extensions", "*", "attributes", "*"})) nodes_.back().placements = index;
        }
        if (!primitives_.empty()) {
            Primitive& last = primitives_.back();
            if (is_at({"meshes", "", "primitives", "", "attributes", "POSITION"})) last.positions = index;
            if (is_at({"meshes", "", "primitives", "", "indices"})) last.indices = index;
            if (is_at({"meshes", "", "primitives", "", "mode"})) last.strip = index > 4;
        }
        return value();
    }

    std::vector<std::string> path_;
    std::vector<double> counts_;
    std::vector<Primitive> primitives_;
    std::vector<Node> nodes_;
    std::size_t mesh_count_ = 0;
    double tree_bytes_ = 0;
    double model_bytes_ = 0;
    double uri_bytes_ = 0;
    double buffer_bytes_ = 0;
    /// Of the buffer, or of the compressed view, that is being read.
    double length_ = 0;
    double stride_ = 0;
    bool has_uri_ = false;
};

ImportEstimate estimate_gltf(const std::filesystem::path& file, double size, double room) {
    constexpr std::size_t json_length_at = 12;
    constexpr std::size_t json_at = 20;
    constexpr double least_per_json_byte = 4;
    std::string text;
    std::optional<std::size_t> json_bytes;
    bool binary = false;
    const auto fits = [&] { return least_per_json_byte * static_cast<double>(json_bytes.value_or(0)) <= room; };
    read_blocks(file, estimate_block_bytes, [&](ByteView bytes) {
        std::string_view block = as_text(bytes);
        if (!json_bytes) {
            binary = block.starts_with("glTF") && block.size() >= json_at;
            std::uint32_t declared = UINT32_MAX;
            if (binary) std::memcpy(&declared, &block[json_length_at], sizeof declared);
            if (binary) block.remove_prefix(json_at);
            json_bytes = static_cast<std::size_t>(std::min<double>(declared, size));
            if (fits()) text.reserve(*json_bytes);
        }
        if (fits()) text += block.substr(0, *json_bytes - text.size());
    });
    const auto json_size = static_cast<double>(json_bytes.value_or(0));
    if (!fits()) return {size + least_per_json_byte * json_size};
    std::string storage;
    text = valid_utf8(binary ? text : decode_text(text, utf8_of(file), storage));
    GltfTally tally;
    nlohmann::json::sax_parse(text, &tally);
    return tally.estimate(size, json_size);
}

}  // namespace

ImportEstimate estimate_import(const std::filesystem::path& file, double trifle, double room) {
    constexpr double most_per_obj_byte = 24;
    if (is_special_file(file)) return {};
    const auto size = static_cast<double>(stamp_of(file).bytes);
    const std::string extension = extension_of(file);
    const Result<ImportEstimate> estimate = guarded([&]() -> ImportEstimate {
        if (extension == ".gltf" || extension == ".glb") return estimate_gltf(file, size, room);
        if (extension == ".3dmap") return estimate_voxel_map(count_lines(file), size);
        if (extension != ".obj") return {};
        if (size * most_per_obj_byte <= trifle) return {size * most_per_obj_byte};
        return estimate_obj(count_lines(file), size);
    });
    return estimate ? *estimate : ImportEstimate{};
}

}  // namespace nav::detail
