#include "inspect/explain/ground_blockage.h"

namespace nav::detail {
namespace {

std::optional<Blockage> faces_in_the_way(const AgentProfile& agent, GroundSurvey& survey, const Vec3& feet,
                                         const Vec3& point) {
    std::vector<const SurveyedFace*> faces = survey.faces_near_body(feet, agent.keep_out() * (1 - 1e-6), false);
    // A voxel must be clear throughout, so a wall that is a little too far away may be the cause.
    if (faces.empty()) faces = survey.faces_near_body(feet, agent.keep_out() + 1.5 * agent.voxel_size, true);
    if (faces.empty()) return std::nullopt;
    std::map<std::array<std::string, 3>, double> parts;
    for (const SurveyedFace* face : faces) {
        const TriangleSource& source = *face->source;
        double& least = parts.try_emplace({source.file, source.part, source.piece}, Bounds::infinity).first->second;
        least = std::min(least, distance_to(point, face->triangle));
    }
    Blockage blockage{Blockage::Cause::geometry};
    for (const auto& [part, away] : parts) blockage.blockers.push_back({part[0], part[1], away, part[2]});
    std::ranges::stable_sort(blockage.blockers, {}, &Blocker::distance);
    return blockage;
}

/// The bake leaves out the rim of a floor, so what is wrong up to two columns away counts too.
Blockage judge_surroundings(const AgentProfile& agent, GroundSurvey& survey, const Footing& floor, const Vec3& feet) {
    const int up = up_axis_of(agent);
    const double size = agent.voxel_size;
    bool is_inside_band = feet[up] > floor.at[up] - size;
    for (const auto& [along, across] : {std::pair(1, 1), {1, -1}, {-1, 1}, {-1, -1}}) {
        Footing last = floor;
        for (int columns = 1; columns <= 2; ++columns) {
            Vec3 beside = last.at;
            beside.x += along * size;
            beside[3 - up] += across * size;
            const std::optional<Footing> next = survey.ground_at(beside);
            if (!next) return {Blockage::Cause::no_ground};
            if (const Hindrance found = survey.measure_floor(*next); found.exceeds()) return blockage_of(found);
            is_inside_band = is_inside_band && std::abs(feet[up] - next->at[up]) < agent.walk.value().step - size / 2;
            last = *next;
        }
    }
    return {is_inside_band ? Blockage::Cause::unseeded : Blockage::Cause::no_ground};
}

/// Two faces that both turn their backs on a passage are the sides of one solid.
bool is_inside_wall(const Hindrance& passage) {
    return std::ranges::all_of(passage.faces, [&](const SurveyedFace* face) {
        if (face == nullptr) return false;
        const double behind = dot(direction_of(normal_of(face->triangle)), face->triangle.a - passage.measurement.at);
        return behind > passage.measurement.value.value_or(0) / 4;
    });
}

}  // namespace

Blockage find_ground_blockage(const WorldState& world, GroundSurvey& survey, const Vec3& feet, const Vec3& point) {
    const AgentProfile& agent = world.agent;
    // One that flies or swims needs no ground, so only its body can keep a voxel from being free.
    if (!keeps_to_ground(agent) && !world.cells.is_free(voxel_at(feet / agent.voxel_size))) {
        const std::optional<Footing> floor = survey.ground_at(feet);
        const Hindrance found = floor ? survey.measure_floor(*floor) : Hindrance();
        if (found.cause == Blockage::Cause::too_low) return blockage_of(found);
        if (auto blockage = faces_in_the_way(agent, survey, feet, point)) return *blockage;
        // The last offset brings the body down to where the legs are.
        for (const double offset : {-agent.voxel_size, agent.voxel_size, -agent.walk.value().step - agent.voxel_size}) {
            Vec3 beside = feet;
            beside[up_axis_of(agent)] += offset;
            if (auto blockage = faces_in_the_way(agent, survey, beside, point)) return *blockage;
        }
        return {Blockage::Cause::unseeded};
    }

    const std::optional<Footing> floor = survey.ground_at(feet);
    if (!floor) {
        if (auto blockage = faces_in_the_way(agent, survey, feet, point)) return *blockage;
        Measurement height{.limit = agent.walk.value().step, .at = feet};
        if (const std::optional<Footing> below = survey.ground_under(feet)) height.value = distance(feet, below->at);
        return {.cause = Blockage::Cause::no_ground, .measurement = height};
    }
    if (const Hindrance found = survey.measure_floor(*floor); found.exceeds()) return blockage_of(found);
    if (auto blockage = faces_in_the_way(agent, survey, floor->at, point)) return *blockage;
    return judge_surroundings(agent, survey, *floor, feet);
}

Blockage with_narrowness(GroundSurvey& survey, Blockage found, const Vec3& feet) {
    const std::optional<Footing> floor = survey.ground_at(feet);
    if (!floor || found.by_obstacle) return found;
    Hindrance narrow;
    if (found.cause == Blockage::Cause::geometry) narrow = survey.measure_passage(floor->at);
    if (is_inside_wall(narrow)) return found;
    if (found.cause == Blockage::Cause::no_ground) narrow = survey.measure_beam(*floor);
    return narrow.excess > 0 ? blockage_of(narrow) : std::move(found);
}

}  // namespace nav::detail
