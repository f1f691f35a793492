#include "authoring/import/obj/part.h"

#include <tiny_obj_loader.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "authoring/import/file_limits.h"
#include "base/ascii.h"
#include "base/failure.h"
#include "base/message.h"

// TinyOBJLoader reads a bad number as 0 and skips a mangled line, and either would leave a hole in the level. So it is
// given only lines that have been checked, without comments and without what geometry does not need.

namespace nav::detail {
namespace {

constexpr std::array<std::string_view, 33> obj_statements_without_surface{
    "vt",   "vn",     "vp",     "vc",    "vw",    "l",      "p",        "s",          "t",         "mg",   "mtllib",
    "lod",  "usemap", "maplib", "bevel", "ctech", "stech",  "c_interp", "d_interp",   "trace_obj", "curv", "curv2",
    "parm", "trim",   "hole",   "scrv",  "sp",    "cstype", "deg",      "shadow_obj", "bmat",      "step", "end"};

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

/// Whether a word is an infinity or a NaN, as C libraries print them: "inf", "NaN" or "-nan(ind)".
bool is_non_finite(std::string_view word) {
    const std::string name = lower_case(word.substr(word.starts_with('-') || word.starts_with('+') ? 1 : 0));
    return name == "inf" || name == "infinity" || name == "nan" || (name.starts_with("nan(") && name.ends_with(')'));
}

/// Checks statements. It puts vertices and the lines of faces in the part, and writes the text for TinyOBJLoader.
struct ObjChecker {
    ObjStatements& statements;
    ObjPart& part;
    std::string checked_lines;

    void check_statement(std::string_view rest) {
        const std::string_view keyword = take_word(rest);
        if (keyword == "v" || keyword == "V") {
            // The checked values are kept, since TinyOBJLoader's own are not correctly rounded.
            part.vertices.push_back(checked_vertex(rest));
        } else if (keyword == "f" || keyword == "F" || keyword == "fo") {
            check_face(before_comment(rest));
        } else if (keyword == "vt" || keyword == "vn" || keyword == "s") {
            check_not_joined(rest);
        } else if (!keyword.empty() && keyword.front() != '#') {
            check_other(keyword, rest);
        }
    }

    /// A lost line end would hide a face or a vertex behind a statement that is skipped.
    void check_not_joined(std::string_view rest) const {
        if (rest.find('f') == std::string_view::npos && rest.find('v') == std::string_view::npos) return;
        if (count_words(before_comment(rest)) > 3) {
            statements.refuse("the line holds two statements; a line end may be lost");
        }
    }

    void check_other(std::string_view word, std::string_view rest) {
        const std::string keyword = lower_case(before_comment(word));
        if (keyword == "o" || keyword == "g" || keyword == "usemtl") {
            std::string names = valid_utf8(name_before_comment(rest));
            if (keyword == "g") std::ranges::replace_if(names, is_blank, ' ');
            checked_lines += fmt::format("{} {}\n", keyword, names);
        } else if (keyword == "surf") {
            statements.refuse("free-form surfaces are not supported; export the level as polygons");
        } else if (keyword == "call") {
            statements.refuse("'call' is not supported; export the level as one file");
        } else if (keyword == "\x1A" || std::ranges::count(obj_statements_without_surface, keyword) != 0) {
            return;
        } else if (keyword.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") != std::string::npos) {
            // The word may start a mangled vertex or face, and to skip either would leave a hole.
            statements.refuse(excerpt(word) + " is not an OBJ statement");
        } else if (part.unknown_line == 0) {
            part.unknown_line = statements.line();
            part.unknown_keyword = word;
        }
    }

    [[nodiscard]] Vec3 checked_vertex(std::string_view line) const {
        std::string_view rest = before_comment(line);
        // Microsoft's C library wrote NaN and infinity as 1.#QNAN or -1.#IND, which looks like 1 and a comment.
        if (rest.ends_with("1.") && line.find_first_of("IJNQRS", rest.size()) == rest.size() + 1 &&
            count_words(rest) <= 3) {
            line.remove_prefix(rest.find_last_of(" \t") + 1);
            statements.refuse(excerpt(take_word(line)) + " is not a finite number");
        }
        Vec3 vertex;
        for (int axis = 0; axis < 3; ++axis) {
            const std::string_view word = take_word(rest);
            const std::optional<double> value = parse_number(word);
            if (!value) statements.refuse(word.empty() ? "a vertex needs three coordinates" : number_problem(word));
            vertex[axis] = *value;
        }
        // A weight or a colour may follow. Neither is used, so it need not be finite.
        for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest)) {
            if (!parse_number(word) && !is_non_finite(word)) statements.refuse(number_problem(word));
        }
        if (!within_coordinate_limit(vertex)) {
            statements.refuse(fmt::format("a coordinate is beyond the limit of {:g}", max_coordinate),
                              ErrorCode::limit_exceeded);
        }
        return vertex;
    }

    void check_face(std::string_view rest) {
        if (statements.is_unended()) check_not_cut(rest);
        std::string line = "f";
        std::uint32_t count = 0;
        for (std::string_view corner = take_word(rest); !corner.empty(); corner = take_word(rest)) {
            if (++count > max_polygon_corners) {
                statements.refuse(fmt::format("the face has more than the limit of {} corners", max_polygon_corners),
                                  ErrorCode::limit_exceeded);
            }
            line += ' ';
            line += checked_vertex_number(corner);
        }
        if (count < 3) {
            if (statements.is_unended()) statements.refuse("the file ends in the middle of a face; it may be cut off");
            if (part.short_faces++ == 0) part.short_face_line = statements.line();
            return;
        }
        checked_lines += line;
        checked_lines += '\n';
        part.faces.push_back({statements.line(), static_cast<std::uint32_t>(part.vertices.size()), count});
    }

    /// OBJ has no end marker, but a last corner with fewer parts than the first shows that the file was cut off.
    void check_not_cut(std::string_view rest) const {
        const std::string_view first = take_word(rest);
        std::string_view last = first;
        for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest)) last = word;
        if (std::ranges::count(last, '/') < std::ranges::count(first, '/') ||
            (last.ends_with('/') && !first.ends_with('/'))) {
            statements.refuse("the file ends in the middle of a face; it may be cut off");
        }
    }

    /// Returns the `v` of `v`, `v/vt`, `v//vn` or `v/vt/vn`.
    [[nodiscard]] std::string_view checked_vertex_number(std::string_view corner) const {
        const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
        const auto may_follow = [&](char c) { return is_digit(c) || c == '/' || c == '-'; };
        const auto start = corner.begin() + (corner.front() == '-' || corner.front() == '+' ? 1 : 0);
        const auto end = std::find_if_not(start, corner.end(), is_digit);
        // Only a long number can be over the limit, or overflow TinyOBJLoader's int.
        constexpr auto most = static_cast<std::int64_t>(max_stored_vertices);
        if (end - start > 8 && parse_integer({start, end}).value_or(INT64_MAX) > most) {
            statements.refuse(excerpt(corner) + " is too large for a vertex number");
        }
        if (start == end || (end != corner.end() && *end != '/') || !std::all_of(end, corner.end(), may_follow)) {
            statements.refuse(excerpt(corner) + " is not a corner of a face, such as 7 or 7/2/5");
        }
        return {corner.begin(), end};
    }
};

void parse_faces_and_names(std::string checked_lines, ObjPart& part) {
    struct Receiver {
        ObjPart& part;
        std::size_t faces = 0;

        static Receiver& at(void* pointer) { return *static_cast<Receiver*>(pointer); }
        ObjNameChange& change() { return part.name_changes[faces]; }
    };
    tinyobj::callback_t callbacks;
    callbacks.index_cb = [](void* to, tinyobj::index_t* corners, int count) {
        Receiver& receiver = Receiver::at(to);
        for (int i = 0; i < count; ++i) receiver.part.corners.push_back(corners[i].vertex_index);
        ++receiver.faces;
    };
    callbacks.object_cb = [](void* to, const char* name) { Receiver::at(to).change().object = name; };
    callbacks.usemtl_cb = [](void* to, const char* name, int /*id*/) { Receiver::at(to).change().material = name; };
    callbacks.group_cb = [](void* to, const char** names, int count) {
        Receiver::at(to).change().groups.emplace(names, names + count);
    };
    Receiver receiver{part};
    std::istringstream stream(std::move(checked_lines));
    tinyobj::LoadObjWithCallback(stream, callbacks, &receiver);
}

}  // namespace

ObjPart read_obj_part(ObjStatements statements) {
    ObjPart part;
    ObjChecker checker{statements, part};
    part.outcome = guarded([&] {
        while (statements.next()) checker.check_statement(statements.text());
    });
    parse_faces_and_names(std::move(checker.checked_lines), part);
    return part;
}

}  // namespace nav::detail
