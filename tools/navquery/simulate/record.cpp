#include "navquery/simulate/record.h"

namespace nav::tools::simulate {

std::size_t AgentRecord::count(Occurrence::Kind kind, const std::string& subject, Period period) const {
    return std::ranges::count_if(history, [&](const Occurrence& each) {
        return each.kind == kind && (subject.empty() || each.subject == subject) && each.time >= period.after &&
               each.time <= period.by;
    });
}

std::optional<double> AgentRecord::arrival(double by) const {
    std::optional<double> time;
    for (const Occurrence& each : history) {
        // A goal that is given at `by` has had no step yet.
        if (each.kind == Occurrence::Kind::new_goal && each.time < by) time.reset();
        if (each.kind == Occurrence::Kind::arrived && each.time <= by && !time) time = each.time;
    }
    return time;
}

}  // namespace nav::tools::simulate
