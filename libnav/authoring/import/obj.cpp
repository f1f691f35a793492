#include "authoring/import/obj.h"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

#include "authoring/import/file_limits.h"
#include "authoring/import/obj_statements.h"
#include "authoring/import/polygon.h"
#include "authoring/import/unpack_budget.h"
#include "authoring/import/vertex_picker.h"
#include "authoring/text/text.h"
#include "base/ascii.h"
#include "base/failure.h"
#include "base/message.h"

// TinyOBJLoader will not do: it reads a bad number as 0, and does not round good ones correctly.

namespace nav::detail {
namespace {

constexpr std::array<std::string_view, 33> obj_statements_without_surface{
    "vt",   "vn",     "vp",     "vc",    "vw",    "l",      "p",        "s",          "t",         "mg",   "mtllib",
    "lod",  "usemap", "maplib", "bevel", "ctech", "stech",  "c_interp", "d_interp",   "trace_obj", "curv", "curv2",
    "parm", "trim",   "hole",   "scrv",  "sp",    "cstype", "deg",      "shadow_obj", "bmat",      "step", "end"};

constexpr bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/// Names may hold a '#', as 3ds Max's "Material #25" does, so here a comment's '#' has to stand alone.
std::string_view name_before_comment(std::string_view text) {
    std::string_view rest = text;
    for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest)) {
        if (word == "#") return trimmed(text.substr(0, text.size() - rest.size() - 1));
    }
    return trimmed(text);
}

std::string_view before_comment(std::string_view text) {
    return text.substr(0, text.find('#'));
}

std::size_t count_words(std::string_view text) {
    std::size_t count = 0;
    while (!take_word(text).empty()) ++count;
    return count;
}

class ObjParser {
public:
    ObjParser(std::string_view text, std::string_view source) : source_(source), statements_(text, source) {
        budget_.add_input(text.size());
    }

    Scene run() {
        while (statements_.next()) read_statement(statements_.text());
        if (unknown_line_ != 0) {
            if (vertices_.empty() && scene_.meshes.empty())
                fail_input("{}: this is not an OBJ file: it has no vertex", source_);
            scene_.warnings.push_back(fmt::format("{}:{}: ignored the unknown statement {}", source_, unknown_line_,
                                                  excerpt(unknown_keyword_)));
        }
        if (vertices_needed_ > vertices_.size()) {
            fail_input("{}:{}: the face uses vertex {}, but the file has {}", source_, neediest_line_, vertices_needed_,
                       vertices_.size());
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

    [[noreturn]] void refuse(std::string_view cause) const { statements_.refuse(cause); }

    void read_statement(std::string_view rest) {
        const std::string_view keyword = take_word(rest);
        if (keyword == "v" || keyword == "V") {
            read_vertex(rest);
        } else if (keyword == "f" || keyword == "F" || keyword == "fo") {
            read_face(rest);
        } else if (keyword == "vt" || keyword == "vn" || keyword == "s") {
            refuse_joined_statement(rest);
        } else if (!keyword.empty() && keyword.front() != '#') {
            read_other(keyword, rest);
        }
    }

    /// A lost line end would hide a face or a vertex behind a statement that is skipped.
    void refuse_joined_statement(std::string_view rest) const {
        if (rest.find('f') == std::string_view::npos && rest.find('v') == std::string_view::npos) return;
        if (count_words(before_comment(rest)) > 3) refuse("the line holds two statements; a line end may be lost");
    }

    void read_other(std::string_view word, std::string_view rest) {
        const std::string keyword = lower_case(before_comment(word));
        if (keyword == "o") {
            object_ = valid_utf8(name_before_comment(rest));
            mesh_.reset();
        } else if (keyword == "usemtl") {
            material_ = valid_utf8(name_before_comment(rest));
            mesh_.reset();
        } else if (keyword == "g") {
            groups_.clear();
            for (rest = name_before_comment(rest); !rest.empty();) groups_.push_back(valid_utf8(take_word(rest)));
            mesh_.reset();
        } else if (keyword == "surf") {
            refuse("free-form surfaces are not supported; export the level as polygons");
        } else if (keyword == "call") {
            refuse("'call' is not supported; export the level as one file");
        } else if (keyword == "\x1A" || std::ranges::count(obj_statements_without_surface, keyword) != 0) {
            return;
        } else if (keyword.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") != std::string::npos) {
            // It may be a mangled vertex or face, and to skip either would leave a hole.
            refuse(excerpt(word) + " is not an OBJ statement");
        } else if (unknown_line_ == 0) {
            unknown_line_ = statements_.line();
            unknown_keyword_ = word;
        }
    }

    void read_vertex(std::string_view line) {
        std::string_view rest = before_comment(line);
        // Microsoft's C library wrote NaN and infinity as 1.#QNAN or -1.#IND, which looks like 1 and a comment.
        if (rest.ends_with("1.") && line.find_first_of("IJNQRS", rest.size()) == rest.size() + 1) {
            line.remove_prefix(rest.find_last_of(" \t") + 1);
            refuse(excerpt(take_word(line)) + " is not a finite number");
        }
        Vec3 vertex;
        for (int axis = 0; axis < 3; ++axis) {
            const std::string_view word = take_word(rest);
            const std::optional<double> value = parse_number(word);
            if (!value) refuse(word.empty() ? "a vertex needs three coordinates" : number_problem(word));
            vertex[axis] = *value;
        }
        // A weight or a colour may follow.
        for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest)) {
            if (!parse_number(word)) refuse(number_problem(word));
        }
        if (!within_coordinate_limit(vertex)) {
            refuse(fmt::format("a coordinate is beyond the limit of {:g}", max_coordinate));
        }
        if (vertices_.size() == max_stored_vertices) {
            refuse(fmt::format("more than the limit of {} vertices; split the level", max_stored_vertices));
        }
        vertices_.push_back(vertex);
    }

    void read_face(std::string_view rest) {
        const std::size_t first = corners_.size();
        if (statements_.is_unended()) refuse_cut_face(before_comment(rest));
        while (true) {
            while (!rest.empty() && is_blank(rest.front())) rest.remove_prefix(1);
            if (rest.empty() || rest.front() == '#') break;
            if (corners_.size() - first == max_polygon_corners) {
                refuse(fmt::format("the face has more than the limit of {} corners", max_polygon_corners));
            }
            corners_.push_back(take_corner(rest));
        }
        const auto count = static_cast<std::uint32_t>(corners_.size() - first);
        if (count < 3) refuse(fmt::format("a face needs at least three corners, but this has {}", count));
        triangle_count_ += count - 2;
        vertices_at_last_face_ = vertices_.size();
        if (triangle_count_ > max_stored_triangles) {
            refuse(fmt::format("more than the limit of {} triangles; split the level", max_stored_triangles));
        }
        const std::uint32_t mesh = current_mesh();
        auto& triangles = scene_.meshes[mesh].triangles;
        if (count == 3) {
            triangles.push_back({corners_[first], corners_[first + 1], corners_[first + 2]});
            corners_.resize(first);
        } else {
            polygons_.push_back({mesh, static_cast<std::uint32_t>(triangles.size()), static_cast<std::uint32_t>(first),
                                 count, statements_.line()});
            triangles.resize(triangles.size() + count - 2);
        }
    }

    /// Exporters write vertices before their faces and end each line, so to stop within one gives a cut away.
    void check_ending() {
        std::string_view rest = statements_.text();
        if (!statements_.is_unended() || rest.find('#') != std::string_view::npos) return;
        const std::string keyword = lower_case(take_word(rest));
        if ((keyword == "vn" && count_words(rest) < 3) || (keyword == "vt" && count_words(rest) == 0)) {
            statements_.refuse_as_cut();
        }
        const bool unused = vertices_.size() > std::max(vertices_needed_, vertices_at_last_face_);
        if (unused && (keyword == "v" || keyword == "vt" || keyword == "vn")) {
            scene_.warnings.push_back(
                fmt::format("{}:{}: the file ends with vertices that no face uses; it may be cut off", source_,
                            statements_.line()));
        }
    }

    /// OBJ has no end mark, but a last corner that is shorter than the first gives a cut away.
    void refuse_cut_face(std::string_view rest) const {
        const std::string_view first = take_word(rest);
        std::string_view last = first;
        for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest)) last = word;
        if (std::ranges::count(last, '/') < std::ranges::count(first, '/') ||
            (last.ends_with('/') && !first.ends_with('/'))) {
            refuse("the file ends in the middle of a face; it may be cut off");
        }
    }

    /// Takes `v`, `v/vt`, `v//vn` or `v/vt/vn`, and returns the vertex, from 0. Most of a file's time is spent here.
    std::uint32_t take_corner(std::string_view& rest) {
        const bool backwards = rest.front() == '-';
        const std::size_t sign = backwards || rest.front() == '+' ? 1 : 0;
        std::size_t end = sign;
        std::uint64_t number = 0;
        for (; end < rest.size() && is_digit(rest[end]) && number <= max_stored_vertices; ++end) {
            number = number * 10 + static_cast<std::uint64_t>(rest[end] - '0');
        }
        const bool has_digits = end > sign;
        if (end < rest.size() && rest[end] == '/') {
            while (end < rest.size() && (is_digit(rest[end]) || rest[end] == '/' || rest[end] == '-')) ++end;
        }
        if (number > max_stored_vertices) refuse(excerpt(take_word(rest)) + " is too large for a vertex number");
        if (!has_digits || (end < rest.size() && !is_blank(rest[end]) && rest[end] != '#')) {
            refuse(excerpt(take_word(rest)) + " is not a corner of a face, such as 7 or 7/2/5");
        }
        rest.remove_prefix(end);
        if (number == 0) refuse("the face uses vertex 0, but vertices are numbered from 1");
        if (backwards) {
            if (number <= vertices_.size()) return static_cast<std::uint32_t>(vertices_.size() - number);
            refuse(fmt::format("the face uses vertex -{}, but only {} come before it", number, vertices_.size()));
        }
        if (number > vertices_needed_) {
            vertices_needed_ = number;
            neediest_line_ = statements_.line();
        }
        return static_cast<std::uint32_t>(number - 1);
    }

    std::uint32_t current_mesh() {
        if (!mesh_) {
            // Names are written once, but each mesh and its key get a copy.
            std::uint64_t name_bytes = object_.size() + material_.size();
            for (const std::string& group : groups_) name_bytes += sizeof(std::string) + group.size();
            if (const Result<> spent = guarded([&] { budget_.spend(2 * name_bytes); }); !spent)
                refuse(spent.error().message);
            const auto [entry, added] = mesh_of_names_.try_emplace({object_, groups_, material_},
                                                                   static_cast<std::uint32_t>(scene_.meshes.size()));
            if (added) scene_.meshes.push_back({.object = object_, .groups = groups_, .material = material_});
            mesh_ = entry->second;
        }
        return *mesh_;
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
    std::uint64_t vertices_needed_ = 0;
    std::size_t neediest_line_ = 0;
    std::uint64_t vertices_at_last_face_ = 0;

    std::string object_;
    std::vector<std::string> groups_;
    std::string material_;
    std::optional<std::uint32_t> mesh_;
    std::map<std::tuple<std::string, std::vector<std::string>, std::string>, std::uint32_t> mesh_of_names_;

    std::string unknown_keyword_;
    std::size_t unknown_line_ = 0;
    Scene scene_;
};

}  // namespace

Scene parse_obj(std::string_view bytes, std::string_view source) {
    std::string storage;
    const std::string_view text = decode_text(bytes, source, storage);
    if (trimmed(text).empty()) fail_input("{}: the file is empty", source);
    return ObjParser(text, source).run();
}

}  // namespace nav::detail
