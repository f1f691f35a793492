#pragma once

#include <map>

#include "nav/explain.h"
#include "voxel/profile.h"
#include "world/graph/world_state.h"

namespace nav::detail {

/// A collision triangle, with what a survey asks of it most often.
struct SurveyedFace {
    Triangle triangle;
    Bounds bounds;
    const TriangleSource* source = nullptr;
    /// The slope is in degrees.
    double slope = 0;
};

/// A point on a triangle.
struct Footing {
    Vec3 at;
    const SurveyedFace* face = nullptr;
};

/// How one place compares with one of a walker's limits.
struct Hindrance {
    Blockage::Cause cause = Blockage::Cause::geometry;
    /// The factor by which the limit is missed, so it is at most 1 when the limit is kept.
    double excess = 0;
    Measurement measurement{};
    /// The triangles that were measured. Either may be null.
    std::array<const SurveyedFace*, 2> faces{};

    /// A level that is at a limit but for the rounding of its numbers is within it.
    [[nodiscard]] bool exceeds() const { return excess > 1 + 1e-4; }
    void keep_worse(const Hindrance& other) {
        if (other.excess > excess) *this = other;
    }
};

Blockage blockage_of(const Hindrance& hindrance);

/// Measures the collision triangles against a walker's limits, and pays no heed to voxels. Points and lengths are in
/// world units. The faces that it returns live as long as it does. It throws `Failure` on a damaged collision file.
class GroundSurvey {
public:
    /// The world's agent must walk, and the world must outlive the survey.
    explicit GroundSurvey(const WorldState& world);

    /// Returns the triangles above and below a point, the highest first. Upright ones are left out.
    std::vector<Footing> column_at(const Vec3& point);
    /// Returns the highest triangle that is no more than a step above the point, however far below.
    std::optional<Footing> ground_under(const Vec3& point);
    /// The same, if it is within a step of the point.
    std::optional<Footing> ground_at(const Vec3& point);
    /// Returns the height of the first triangle that is more than a step above the feet, or infinity.
    double ceiling_over(const Vec3& feet);
    /// Whether no triangle lies across the short line that joins two points, just over a step above them.
    bool is_open(const Vec3& from, const Vec3& to);
    /// Returns the triangles within `reach` of the body's axis. Those that it could walk on are left out on request.
    std::vector<const SurveyedFace*> faces_near_body(const Vec3& feet, double reach, bool only_steep);

    /// Measures the slope under the feet and the headroom straight above them, and returns the worse.
    Hindrance measure_floor(const Footing& feet);
    /// Returns the one limit that would have to give least for the body to fit here. When it does fit, the answer says
    /// how near the walls are.
    Hindrance measure_fit(const Vec3& feet);
    /// Measures the passage around the feet at its narrowest. Beside a lone wall, the answer has no excess.
    Hindrance measure_passage(const Vec3& feet);
    /// Measures the ground under the feet against the width that the voxels need.
    Hindrance measure_beam(const Footing& feet);
    /// Returns by how much the ground rises abruptly between neighbouring points. Where two slopes meet, that is 0.
    [[nodiscard]] double rise_between(const Footing& from, const Footing& to) const;
    [[nodiscard]] Hindrance measure_step(const Footing& from, const Footing& to, double rise) const;
    [[nodiscard]] Hindrance measure_gap(const Footing& from, const Footing& to) const;

private:
    struct Nearest {
        double distance = 0;
        const SurveyedFace* face = nullptr;
    };

    /// Returns at least the triangles within `margin_` of the point in plan.
    std::span<const SurveyedFace> faces_around(const Vec3& point);
    /// The distance is at most `margin_`.
    Nearest nearest_to(const Vec3& low, const Vec3& high, bool only_steep);
    Hindrance measure_squeeze(const Vec3& feet);
    [[nodiscard]] double plane_height(const SurveyedFace& face, const Vec3& point) const;
    [[nodiscard]] bool is_steep(const SurveyedFace& face) const { return face.slope > walk_.slope + 0.01; }

    const WorldState& world_;
    const AgentProfile& agent_ = world_.agent;
    const Walking& walk_;
    double size_ = agent_.voxel_size;
    int up_ = up_axis_of(agent_);
    Vec3 upward_;
    Vec3 across_;
    BodyAxis body_ = body_axis_of(agent_);
    double margin_ = agent_.keep_out() + 2 * size_;
    /// The triangles of square patches of the plan, at all heights.
    std::map<std::array<std::int32_t, 2>, std::vector<SurveyedFace>> patches_;
};

}  // namespace nav::detail
