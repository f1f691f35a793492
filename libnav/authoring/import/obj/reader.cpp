#include "authoring/import/obj/reader.h"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

#include "authoring/import/file_limits.h"
#include "authoring/import/obj/part.h"
#include "authoring/import/polygon.h"
#include "authoring/import/unpack_budget.h"
#include "authoring/import/vertex_picker.h"
#include "base/ascii.h"
#include "base/failure.h"
#include "base/message.h"
#include "base/workers.h"

namespace nav::detail {
namespace {

/// Reads an OBJ's parts in parallel, and joins them in order: it validates indices, sorts faces into meshes by their
/// names, and triangulates.
class ObjReader {
public:
    ObjReader(std::string_view text, std::string_view source) : source_(source), statements_(text, source) {
        budget_.add_input(text.size());
    }

    Scene run(Workers& workers) {
        for (std::vector<ObjStatements> texts = take_parts(); !texts.empty(); texts = take_parts()) {
            std::vector<ObjPart> parts(texts.size());
            workers.for_each(parts.size(), [&](std::size_t i) { parts[i] = read_obj_part(std::move(texts[i])); });
            for (const ObjPart& part : parts) add_part(part);
        }
        if (unknown_line_ != 0) {
            if (vertices_.empty() && scene_.meshes.empty())
                fail_input("{}: this is not an OBJ file: it has no vertex", source_);
            scene_.warnings.push_back(fmt::format("{}:{}: ignored the unknown statement {}", source_, unknown_line_,
                                                  excerpt(unknown_keyword_)));
        }
        if (short_faces_ > 0) {
            scene_.warnings.push_back(
                fmt::format("{}:{}: skipped a face with fewer than three corners{}", source_, short_face_line_,
                            short_faces_ > 1 ? fmt::format(" ({} such faces)", short_faces_) : ""));
        }
        if (highest_vertex_ > vertices_.size()) {
            fail_input("{}:{}: the face uses vertex {}, but the file has {}", source_, highest_vertex_line_,
                       highest_vertex_, vertices_.size());
        }
        check_ending();
        split_polygons();
        VertexPicker picker;
        for (std::uint32_t mesh = 0; mesh < scene_.meshes.size(); ++mesh) {
            picker.pick(scene_.meshes[mesh], vertices_.size(), [&](std::uint32_t vertex) { return vertices_[vertex]; });
            scene_.instances.push_back({.mesh = mesh});
        }
        return std::move(scene_);
    }

private:
    /// A face of four or more corners. It is split at the end, since it may use vertices that come after it.
    struct Polygon {
        std::uint32_t mesh = 0;
        std::uint32_t first_triangle = 0;
        std::uint32_t first_corner = 0;
        std::uint32_t corner_count = 0;
        std::size_t line = 0;
    };

    std::vector<ObjStatements> take_parts() {
        std::vector<ObjStatements> texts;
        while (std::optional<ObjStatements> text = statements_.take_part(obj_part_bytes)) {
            texts.push_back(std::move(*text));
            if (texts.size() == obj_parts_at_once) break;
        }
        return texts;
    }

    void add_part(const ObjPart& part) {
        const auto change_names_at = [&](std::size_t face) {
            const auto found = part.name_changes.find(face);
            if (found == part.name_changes.end()) return;
            const ObjNameChange& change = found->second;
            const bool renamed =
                change.object.value_or(object_) != object_ || change.groups.value_or(groups_) != groups_;
            material_is_used_ = material_is_used_ && !change.material;
            inherits_material_ = material_is_used_ && (renamed || inherits_material_);
            if (change.object) object_ = *change.object;
            if (change.groups) groups_ = *change.groups;
            if (change.material) material_ = *change.material;
            mesh_.reset();
        };
        std::span<const int> numbers = part.corners;
        for (std::size_t i = 0; i < part.faces.size(); ++i) {
            const ObjFace& face = part.faces[i];
            change_names_at(i);
            vertices_at_last_face_ = vertices_.size() + face.vertices_before;
            add_face(numbers.first(face.corner_count), face.line);
            numbers = numbers.subspan(face.corner_count);
        }
        change_names_at(part.faces.size());
        unwrap(part.outcome);
        if (vertices_.size() + part.vertices.size() > max_stored_vertices) {
            fail(ErrorCode::limit_exceeded, "{}: more than the limit of {} vertices; split the level", source_,
                 max_stored_vertices);
        }
        vertices_.insert(vertices_.end(), part.vertices.begin(), part.vertices.end());
        if (short_faces_ == 0) short_face_line_ = part.short_face_line;
        short_faces_ += part.short_faces;
        if (unknown_line_ == 0) {
            unknown_line_ = part.unknown_line;
            unknown_keyword_ = part.unknown_keyword;
        }
    }

    void add_face(std::span<const int> numbers, std::size_t line) {
        const std::size_t first = corners_.size();
        for (const int number : numbers) corners_.push_back(vertex_index(number, line));
        const auto count = static_cast<std::uint32_t>(numbers.size());
        triangle_count_ += count - 2;
        if (triangle_count_ > max_stored_triangles) {
            fail(ErrorCode::limit_exceeded, "{}:{}: more than the limit of {} triangles; split the level", source_,
                 line, max_stored_triangles);
        }
        const std::uint32_t mesh = current_mesh(line);
        auto& triangles = scene_.meshes[mesh].triangles;
        if (count == 3) {
            triangles.push_back({corners_[first], corners_[first + 1], corners_[first + 2]});
            corners_.resize(first);
        } else {
            polygons_.push_back(
                {mesh, static_cast<std::uint32_t>(triangles.size()), static_cast<std::uint32_t>(first), count, line});
            triangles.resize(triangles.size() + count - 2);
        }
    }

    /// Returns the index, from 0, that a face's vertex number means. A positive number may refer to a later vertex, so
    /// the highest is noted and checked at the end.
    std::uint32_t vertex_index(int number, std::size_t line) {
        if (number == 0) fail_input("{}:{}: the face uses vertex 0, but vertices are numbered from 1", source_, line);
        const auto magnitude = static_cast<std::uint32_t>(std::abs(number));
        if (number < 0) {
            if (magnitude <= vertices_at_last_face_)
                return static_cast<std::uint32_t>(vertices_at_last_face_ - magnitude);
            fail_input("{}:{}: the face uses vertex {}, but only {} come before it", source_, line, number,
                       vertices_at_last_face_);
        }
        if (magnitude > highest_vertex_) {
            highest_vertex_ = magnitude;
            highest_vertex_line_ = line;
        }
        return magnitude - 1;
    }

    std::uint32_t current_mesh(std::size_t line) {
        if (mesh_) return *mesh_;
        // Names are written once, but each mesh and its key get a copy.
        std::uint64_t name_bytes = object_.size() + material_.size();
        // The size of a string object differs between libraries, and the limit must not.
        constexpr std::size_t string_bytes = 32;
        for (const std::string& group : groups_) name_bytes += string_bytes + group.size();
        const Result<> spent = guarded([&] { budget_.spend(2 * name_bytes); });
        if (!spent) fail(spent.error().code, "{}:{}: {}", source_, line, spent.error().message);
        const auto [entry, added] =
            mesh_of_names_.try_emplace({object_, groups_, material_}, static_cast<std::uint32_t>(scene_.meshes.size()));
        if (added) scene_.meshes.push_back({.object = object_, .groups = groups_, .material = material_});
        if (inherits_material_) scene_.meshes[entry->second].inherits_material = true;
        material_is_used_ = !material_.empty();
        return mesh_.emplace(entry->second);
    }

    /// Exporters write vertices before their faces and end each line, so a file that stops within a vertex's line was
    /// probably cut off.
    void check_ending() {
        std::string_view rest = statements_.text();
        if (!statements_.is_unended() || rest.find('#') != std::string_view::npos) return;
        const std::string keyword = lower_case(take_word(rest));
        if ((keyword == "vn" && count_words(rest) < 3) || (keyword == "vt" && count_words(rest) == 0)) {
            statements_.refuse_as_cut();
        }
        const bool unused = vertices_.size() > std::max(highest_vertex_, vertices_at_last_face_);
        if (unused && (keyword == "v" || keyword == "vt" || keyword == "vn")) {
            scene_.warnings.push_back(
                fmt::format("{}:{}: the file ends with vertices that no face uses; it may be cut off", source_,
                            statements_.line()));
        }
    }

    void split_polygons() {
        TriangulationEffort effort;
        std::size_t crossed = 0;
        std::size_t first_crossed_line = 0;
        for (const Polygon& polygon : polygons_) {
            const std::span triangles(scene_.meshes[polygon.mesh].triangles);
            const bool exact =
                triangulate(vertices_, std::span(corners_).subspan(polygon.first_corner, polygon.corner_count),
                            triangles.subspan(polygon.first_triangle, polygon.corner_count - 2), effort);
            if (!exact && crossed++ == 0) first_crossed_line = polygon.line;
        }
        if (crossed == 0) return;
        scene_.warnings.push_back(fmt::format("{}:{}: the face is tangled, so it may block more than its outline{}",
                                              source_, first_crossed_line,
                                              crossed > 1 ? fmt::format(" ({} such faces)", crossed) : ""));
    }

    std::string_view source_;
    ObjStatements statements_;
    UnpackBudget budget_;

    std::vector<Vec3> vertices_;
    std::vector<std::uint32_t> corners_;
    std::vector<Polygon> polygons_;
    std::uint64_t triangle_count_ = 0;
    std::uint64_t highest_vertex_ = 0;
    std::size_t highest_vertex_line_ = 0;
    std::uint64_t vertices_at_last_face_ = 0;

    std::string object_;
    std::vector<std::string> groups_;
    std::string material_;
    /// Whether a face has followed the last `usemtl`, and whether another object or group has begun since.
    bool material_is_used_ = false;
    bool inherits_material_ = false;
    std::optional<std::uint32_t> mesh_;
    std::map<std::tuple<std::string, std::vector<std::string>, std::string>, std::uint32_t> mesh_of_names_;

    std::size_t short_faces_ = 0;
    std::size_t short_face_line_ = 0;
    std::string unknown_keyword_;
    std::size_t unknown_line_ = 0;
    Scene scene_;
};

}  // namespace

Scene parse_obj(std::string_view bytes, std::string_view source, Workers* workers) {
    std::string storage;
    const std::string_view text = decode_text(bytes, source, storage);
    if (trimmed(text).empty()) fail_input("{}: the file is empty", source);
    Workers this_thread(1);
    return ObjReader(text, source).run(workers != nullptr ? *workers : this_thread);
}

}  // namespace nav::detail
