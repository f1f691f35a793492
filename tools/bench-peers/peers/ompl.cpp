#include <ompl/base/spaces/RealVectorStateSpace.h>
#include <ompl/geometric/SimpleSetup.h>
#include <ompl/geometric/planners/rrt/RRTConnect.h>

#include <cmath>
#include <mutex>

#include "bench-peers/peers/peers.h"

namespace nav::peers {
namespace {

namespace base = ompl::base;

const double* coordinates_of(const base::State* state) {
    return state->as<base::RealVectorStateSpace::StateType>()->values;
}

/// The voxel of a point that is within the space's bounds.
GridIndex voxel_of(const DenseGrid& grid, const double* point) {
    GridIndex voxel{};
    for (int axis = 0; axis < 3; ++axis) voxel[axis] = std::min(static_cast<int>(point[axis]), grid.size()[axis] - 1);
    return voxel;
}

/// Visits every voxel on a motion, after Amanatides and Woo, "A Fast Voxel Traversal Algorithm" (1987).
class GridWalk : public base::MotionValidator {
public:
    GridWalk(const base::SpaceInformationPtr& space, const DenseGrid& grid) : MotionValidator(space), grid_(grid) {}

    bool checkMotion(const base::State* from, const base::State* to) const override {
        return !first_blocked(coordinates_of(from), coordinates_of(to));
    }

    bool checkMotion(const base::State* from, const base::State* to,
                     std::pair<base::State*, double>& last_valid) const override {
        const std::optional<double> along = first_blocked(coordinates_of(from), coordinates_of(to));
        if (!along) return true;
        last_valid.second = *along * (1 - 1e-6);
        if (last_valid.first != nullptr)
            si_->getStateSpace()->interpolate(from, to, last_valid.second, last_valid.first);
        return false;
    }

private:
    std::optional<double> first_blocked(const double* from, const double* to) const {
        GridIndex voxel = voxel_of(grid_, from);
        const GridIndex last = voxel_of(grid_, to);
        GridIndex step{};
        Point next{};
        Point stride{};
        for (int axis = 0; axis < 3; ++axis) {
            step[axis] = last[axis] > voxel[axis] ? 1 : -1;
            const double per_voxel = last[axis] == voxel[axis] ? 0 : 1 / (to[axis] - from[axis]);
            stride[axis] = std::abs(per_voxel);
            next[axis] = per_voxel == 0 ? HUGE_VAL : (voxel[axis] + (step[axis] > 0 ? 1 : 0) - from[axis]) * per_voxel;
        }
        for (double along = 0;;) {
            if (grid_.is_blocked(voxel)) return along;
            const int axis = next[0] < next[1] ? (next[0] < next[2] ? 0 : 2) : (next[1] < next[2] ? 1 : 2);
            along = next[axis];
            if (along == HUGE_VAL) return std::nullopt;
            voxel[axis] += step[axis];
            next[axis] = voxel[axis] == last[axis] ? HUGE_VAL : along + stride[axis];
        }
    }

    const DenseGrid& grid_;
};

std::shared_ptr<ompl::geometric::SimpleSetup> set_up(const DenseGrid& grid, double range) {
    const auto space = std::make_shared<base::RealVectorStateSpace>();
    for (const int side : grid.size()) space->addDimension(0, side);
    auto setup = std::make_shared<ompl::geometric::SimpleSetup>(space);
    setup->setStateValidityChecker(
        [&grid](const base::State* state) { return !grid.is_blocked(voxel_of(grid, coordinates_of(state))); });
    const base::SpaceInformationPtr& information = setup->getSpaceInformation();
    information->setMotionValidator(std::make_shared<GridWalk>(information, grid));
    const auto planner = std::make_shared<ompl::geometric::RRTConnect>(information);
    planner->setRange(range);
    setup->setPlanner(planner);
    return setup;
}

}  // namespace

Planner ompl_planner(const DenseGrid& grid, double range) {
    ompl::msg::noOutputHandler();
    ompl::msg::setLogLevel(ompl::msg::LOG_NONE);
    static std::once_flag seeded;
    std::call_once(seeded, [] { ompl::RNG::setSeed(1); });

    return [setup = set_up(grid, range)](const Point& from, const Point& to) -> std::optional<double> {
        base::ScopedState<> start(setup->getStateSpace());
        base::ScopedState<> goal(setup->getStateSpace());
        for (unsigned axis = 0; axis < 3; ++axis) {
            start[axis] = from[axis];
            goal[axis] = to[axis];
        }
        // RRTConnect would sleep, waiting for a valid goal, and never use up its processor time.
        if (!setup->getSpaceInformation()->isValid(goal.get())) return std::nullopt;
        setup->setStartAndGoalStates(start, goal);
        // OMPL's own time limit would start a thread for each query, or read the clock at every step.
        std::uint64_t steps = 0;
        std::optional<double> deadline;
        const base::PlannerTerminationCondition out_of_time([&] {
            if (++steps % 1024 != 0) return false;
            if (!deadline) deadline = thread_seconds() + ompl_limit_seconds;
            return thread_seconds() > *deadline;
        });
        std::optional<double> length;
        if (setup->solve(out_of_time) == base::PlannerStatus::EXACT_SOLUTION) {
            setup->simplifySolution();
            length = setup->getSolutionPath().length();
        }
        setup->clear();
        return length;
    };
}

}  // namespace nav::peers
