#include "tools/fixture.h"

#include <algorithm>
#include <stdexcept>

#include "authoring/bake/world_baker.h"
#include "platform/files.h"
#include "support/levels.h"
#include "support/scenes.h"

namespace nav::test {
namespace {

template <class T>
T present(const T* value, std::string_view path) {
    if (value == nullptr) throw std::runtime_error(std::string(path) + " is missing or of another type");
    return *value;
}

}  // namespace

BakedRooms::BakedRooms(const std::vector<std::string>& agents, const std::string& west) {
    Triangles scene;
    add_wall(scene, {{0, 2.6, 0}, {32, 2.6, 16}});
    add_wall(scene, {{16, 0, 0}, {16, 16, 16}}, {{16, 9, 9}, {16, 15, 15}});
    add_box(scene, {{23, 6, 3}, {29, 12, 9}});
    detail::WorldSpec spec;
    double radius = 1;
    for (const std::string& name : agents) spec.agents.push_back({.name = name, .radius = radius /= 2});
    spec.sublevels.push_back({west, {{folder.write("west.obj", obj_text(scene))}}, {{{0, 0, 0}, {32, 16, 16}}}});
    spec.sublevels.push_back({"east", {}, {{{32, 0, 0}, {48, 16, 16}}}});
    detail::bake_world(spec, folder / "baked", {.threads = 1});
}

BakedStreet::BakedStreet() {
    Triangles gate;
    add_wall(gate, {{15, 0, 0}, {15, 10, 10}});
    const auto cube = [](double x, double y) { return std::vector{Bounds{{x, y, 0}, {x + 10, y + 10, 10}}}; };
    detail::WorldSpec spec{.agents = {{.name = "drone", .radius = 0.5}}};
    spec.sublevels = {{"a", {}, cube(0, 0)},
                      {"closed", {{folder.write("gate.obj", "o Gate\n" + obj_text(gate))}}, cube(10, 0)},
                      {.name = "open", .volumes = cube(10, 0), .occluders = std::vector<std::string>()},
                      {"c", {}, cube(20, 0)},
                      {"d", {}, cube(30, 0)},
                      {"attic", {}, cube(0, 10)}};
    spec.load_sets = {{"day", {"a", "open", "c", "d"}}, {"night", {"a", "closed", "c", "d"}}};
    detail::bake_world(spec, folder / "baked", {.threads = 1});
}

void BakedFolder::edit_index(const std::function<void(detail::Index&)>& edit) const {
    detail::Index index = detail::read_index(folder / "baked");
    edit(index);
    detail::replace_file(folder / "baked" / detail::index_file_name, detail::encode_index(index));
}

Outcome BakedFolder::run(std::string_view command_line, std::string_view input) const {
    return test::run(split_at(command_line, ' '), input, {.folder = folder.path()});
}

tools::Json BakedFolder::json(const std::string& command_line, int exit_code) const {
    const Outcome outcome = run(command_line + " --json");
    if (outcome.exit_code != exit_code) {
        throw std::runtime_error("exit code " + std::to_string(outcome.exit_code) + ": " + outcome.out + outcome.err);
    }
    return tools::Json::parse(outcome.out);
}

std::string BakedFolder::read(const std::string& file) const {
    return std::string(detail::as_text(detail::read_file(folder / file)));
}

tools::Json member_at(const tools::Json& json, std::string_view path) {
    tools::Json member = json;
    for (const std::string& step : split_at(path, '/')) {
        member = member.array() != nullptr ? tools::Json(member.array()->at(std::stoul(step)))
                                           : present(member.find(step), path);
    }
    return member;
}

double number_at(const tools::Json& json, std::string_view path) {
    return member_at(json, path).number().value();
}

std::string text_at(const tools::Json& json, std::string_view path) {
    return present(member_at(json, path).string(), path);
}

tools::Json::Array array_at(const tools::Json& json, std::string_view path) {
    return present(member_at(json, path).array(), path);
}

std::vector<std::string> split_at(std::string_view text, char separator) {
    std::vector<std::string> parts;
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t end = std::min(text.find(separator, start), text.size());
        parts.emplace_back(text.substr(start, end - start));
        start = end + 1;
    }
    return parts;
}

std::string widened(std::string_view text, std::size_t unit_bytes, bool big_endian) {
    std::string wide;
    const auto append = [&](std::string unit) {
        unit.resize(unit_bytes);
        if (big_endian) std::reverse(unit.begin(), unit.end());
        wide += unit;
    };
    append("\xFF\xFE");
    for (const char character : text) append({character});
    return wide;
}

}  // namespace nav::test
