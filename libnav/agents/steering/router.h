#pragma once

#include <memory>

#include "agents/steering/airspace.h"
#include "nav/flow_field.h"

namespace nav::detail {

/// Works out one course at a time, by a path search or from a shared flow field, in as many steps as the budget
/// demands. It keeps to the snapshot, start and goal that it began with, so that it always finishes.
class Router {
public:
    Router();
    Router(const Router&) = delete;
    Router& operator=(const Router&) = delete;
    ~Router();

    /// This and `advance` may throw `Failure`.
    void begin(const Airspace& space, const Agent& agent);
    /// Does about `allowed` units of work, at least 1, and returns how many it did.
    std::uint64_t advance(std::uint64_t allowed);
    [[nodiscard]] bool done() const { return done_; }

    // Of one that is done.
    [[nodiscard]] PathStatus status() const { return status_; }
    [[nodiscard]] std::uint64_t revision() const { return revision_; }
    [[nodiscard]] const Vec3& goal() const { return goal_; }
    /// Where it leads; nothing when there is no way.
    [[nodiscard]] std::optional<Vec3> finish() const;
    /// From the start that it began with.
    Course take_course(const Airspace& space, const Agent& agent);

    /// Lets go of the snapshot of a search that is no longer wanted.
    void abandon();
    /// Lets go of the fields, and so of the sublevels that they keep in memory.
    void forget_fields();

private:
    void choose_field(const Snapshot& latest, const Agent& agent);
    std::uint64_t advance_path(std::uint64_t allowed);
    std::uint64_t advance_field(FlowField& field, std::uint64_t allowed);
    void take_sample(const FlowSample& sample);
    void conclude(PathStatus status);

    std::unique_ptr<PathJob> job_;
    FlowCache fields_;
    /// What the fields are asked about while agents are in line.
    std::optional<Snapshot> fields_world_;
    std::optional<Snapshot> world_;
    std::optional<FlowField> field_;

    bool done_ = true;
    PathStatus status_ = PathStatus::found;
    std::uint64_t revision_ = 0;
    Vec3 goal_;
    std::vector<CourseLeg> legs_;
    std::vector<Transition> transitions_;
};

}  // namespace nav::detail
