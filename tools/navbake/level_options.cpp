#include "navbake/level_options.h"

#include <algorithm>

#include "common/failure.h"
#include "common/input/text.h"
#include "common/output/format.h"

namespace nav::tools {
namespace {

Padding parse_padding(std::string_view text) {
    std::vector<double> sides;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(',', start), text.size());
        const std::string_view word = trimmed(text.substr(start, end - start));
        const std::optional<double> side = parse_number(word);
        if (!side) fail("--padding: {}", number_problem(word));
        if (*side < 0) fail("--padding: must be at least 0, not {}", *side);
        sides.push_back(*side);
        start = end + 1;
    }
    if (sides.size() != 1 && sides.size() != 3 && sides.size() != 6) {
        fail("--padding: {} has {} numbers; give one for all sides, x,y,z or x0,y0,z0,x1,y1,z1", excerpt(text),
             sides.size());
    }
    const auto side = [&](std::size_t i) { return sides[i % sides.size()]; };
    return {{side(0), side(1), side(2)}, {side(3), side(4), side(5)}};
}

/// Reads a level flag whose choices are in the order of the enumerators.
template <class Enum>
std::optional<Enum> chosen(const Arguments& arguments, std::string_view name) {
    if (!arguments.has(name)) return std::nullopt;
    const Options options = level_options();
    const std::vector<std::string>& choices = std::ranges::find(options, name, &Option::name)->choices;
    return static_cast<Enum>(std::ranges::find(choices, arguments.get<std::string>(name)) - choices.begin());
}

std::optional<Walking> walking_from_flags(const Arguments& arguments) {
    if (!arguments.flag("walk")) {
        for (const std::string_view name : {"height", "step", "slope", "drop", "jump", "fly", "swim"}) {
            if (arguments.has(name)) fail("--{} is for an agent that walks; add --walk", name);
        }
        return std::nullopt;
    }
    if (!arguments.has("height") || !arguments.has("step"))
        fail("--walk needs --height and --step, in the level's units, such as --height 1.8 --step 0.4");
    return Walking{.height = arguments.get<double>("height"),
                   .step = arguments.get<double>("step"),
                   .slope = arguments.find<double>("slope").value_or(Walking().slope),
                   .drop = arguments.find<double>("drop").value_or(0),
                   .jump = arguments.find<double>("jump").value_or(0),
                   .flies = arguments.flag("fly"),
                   .swims = arguments.flag("swim")};
}

Option length_option(const char* name, const char* value_name, const char* help) {
    return {.name = name, .type = Type::number, .value_name = value_name, .help = help, .range = not_negative};
}

AgentProfile agent_from_flags(std::span<const std::filesystem::path> levels, const Arguments& arguments) {
    if (!arguments.has("radius") && std::ranges::none_of(levels, is_voxel_map)) {
        fail("--radius is required: the agent's radius, in the level's units; --inspect shows the level's size");
    }
    AgentProfile agent;
    agent.name = valid_utf8(arguments.find<std::string>("agent").value_or(agent.name));
    agent.radius = arguments.find<double>("radius").value_or(agent.radius);
    agent.clearance = arguments.find<double>("clearance").value_or(agent.clearance);
    agent.voxel_size = arguments.find<double>("voxel-size").value_or(agent.voxel_size);
    agent.walk = walking_from_flags(arguments);
    return agent;
}

}  // namespace

Options level_options() {
    return {
        {.name = "radius",
         .type = Type::number,
         .value_name = "R",
         .help = "The agent's radius, in the level's units",
         .range = positive},
        {.name = "clearance",
         .type = Type::number,
         .value_name = "C",
         .help = "Room to keep free around the radius (default: 0)",
         .range = not_negative},
        {.name = "voxel-size",
         .type = Type::number,
         .value_name = "V",
         .help = "Finer opens narrower gaps and takes more memory (default: twice the radius, or a third for a walker)",
         .range = positive},
        {.name = "walk", .help = "Bake for an agent that walks, with y up"},
        length_option("height", "H", "A walker's height"),
        length_option("step", "S", "The highest step that a walker takes"),
        length_option("slope", "DEGREES", "The steepest ground that a walker takes (default: 45)"),
        length_option("drop", "D", "The deepest ledge that a walker drops from (default: none)"),
        length_option("jump", "J", "The widest gap that a walker jumps (default: none)"),
        {.name = "fly", .help = "The walker also flies"},
        {.name = "swim", .help = "The walker also swims, in mediums that the game adds"},
        {.name = "bounds", .type = Type::bounds, .help = "The volume to navigate (default: each level's bounding box)"},
        {.name = "padding",
         .type = Type::text,
         .value_name = "P",
         .help = "Grow each volume: by P on all sides, by x,y,z on each axis, or by x0,y0,z0,x1,y1,z1 on each side"},
        {.name = "agent", .type = Type::text, .value_name = "NAME", .help = "The agent's name (default: default)"},
        {.name = "collision-source",
         .type = Type::text,
         .value_name = "WHAT",
         .help = "What obstructs: meshes (the default), a glTF's colliders, or both",
         .choices = {"meshes", "colliders", "both"}},
        {.name = "collision-naming",
         .type = Type::text,
         .value_name = "ENGINE",
         .help = "Let collision meshes replace what they are named after, by the rule of unreal or godot",
         .choices = {"none", "unreal", "godot"}},
    };
}

LevelList levels_from_flags(std::span<const std::filesystem::path> levels, const Arguments& arguments) {
    const auto padding = arguments.find<std::string>("padding");
    return {{levels.begin(), levels.end()},
            agent_from_flags(levels, arguments),
            arguments.find<Bounds>("bounds"),
            padding ? parse_padding(*padding) : Padding{},
            chosen<CollisionSource>(arguments, "collision-source"),
            chosen<CollisionNaming>(arguments, "collision-naming").value_or(CollisionNaming::none)};
}

std::vector<std::string> level_words(const Arguments& arguments) {
    std::vector<std::string> words;
    for (const Option& option : level_options()) {
        if (!arguments.has(option.name)) continue;
        if (option.type == Type::flag) {
            if (arguments.flag(option.name)) words.push_back(spelling(option));
            continue;
        }
        std::string& word = words.emplace_back(spelling(option) + "=");
        if (option.type == Type::number) {
            word += fmt::format("{}", arguments.get<double>(option.name));
        } else if (option.type == Type::bounds) {
            const auto& bounds = arguments.get<Bounds>(option.name);
            word += format_point(bounds.min) + "," + format_point(bounds.max);
        } else {
            word += arguments.get<std::string>(option.name);
        }
    }
    return words;
}

}  // namespace nav::tools
