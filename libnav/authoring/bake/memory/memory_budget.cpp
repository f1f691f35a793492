#include "authoring/bake/memory/memory_budget.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <exception>

#include "platform/process_memory.h"

namespace nav::detail {
namespace {

/// The memory of the program, its libraries and the plan.
constexpr double program_bytes = 12e6;
/// The memory of a thread's stack, its tile under construction and its compressor.
constexpr double thread_bytes = 2e6;

/// Runs the bodies from `first` to `end`, at most `lanes` at a time.
void run_in_lanes(Workers& workers, std::size_t first, std::size_t end, std::size_t lanes,
                  const std::function<void(std::size_t)>& body) {
    std::atomic<std::size_t> next = first;
    std::vector<std::exception_ptr> failures(end - first);
    workers.for_each(lanes, [&](std::size_t /*lane*/) {
        for (std::size_t i = next++; i < end; i = next++) {
            try {
                body(i);
            } catch (...) {
                failures[i - first] = std::current_exception();
                next = end;
            }
        }
    });
    for (const std::exception_ptr& failure : failures) {
        if (failure) std::rethrow_exception(failure);
    }
}

}  // namespace

MemoryBudget::MemoryBudget(std::optional<std::uint64_t> given, unsigned threads)
    : given_(given.has_value()),
      total_(given ? static_cast<double>(*given) : 0.75 * static_cast<double>(usable_memory())),
      threads_(static_cast<unsigned>(std::clamp<double>(total_ / 8 / thread_bytes, 1, std::max(threads, 1U)))),
      held_(program_bytes + threads_ * thread_bytes) {}

MemoryBudget MemoryBudget::reserving(double bytes) const {
    MemoryBudget rest = *this;
    rest.held_ += bytes;
    return rest;
}

std::string MemoryBudget::excess(double bytes) const {
    const std::string total =
        total_ < 1e9 ? fmt::format("{:.4g} MB", total_ / 1e6) : fmt::format("{:.4g} GB", total_ / 1e9);
    std::string limit = "the --max-memory of " + total;
    if (!given_) {
        limit = room() < default_chunk_bytes
                    ? fmt::format("the {} that this system leaves for a bake", total)
                    : fmt::format("the {} GB that a chunk may take without --max-memory", default_chunk_bytes / 1e9);
    }
    // The figure should work as the next budget, so it allows for the extra threads that a larger budget runs.
    return fmt::format("an estimated {}, above {}",
                       estimate_text(held_ + bytes + std::min(bytes / 7, 8 * thread_bytes)), limit);
}

void MemoryBudget::for_each(Workers& workers, std::span<const double> costs,
                            const std::function<void(std::size_t)>& body) const {
    const auto lanes_for = [&](double cost) {
        return static_cast<std::size_t>(std::clamp<double>(room() / std::max(cost, 1.0), 1, threads_));
    };
    const auto tidy_body = [&](std::size_t i) {
        body(i);
        // Each thread's heap would otherwise stay as large as its largest work.
        if (costs[i] > room() / 64) return_freed_memory();
    };
    // Consecutive bodies form a batch, which runs as many at once as its largest allows. A batch ends before a body
    // that would allow twice or half as many.
    for (std::size_t first = 0, end = 0; first < costs.size(); first = end) {
        std::size_t fewest = lanes_for(costs[first]);
        std::size_t most = fewest;
        for (; end < costs.size(); ++end) {
            const std::size_t lanes = lanes_for(costs[end]);
            if (std::max(most, lanes) >= 2 * std::min(fewest, lanes)) break;
            fewest = std::min(fewest, lanes);
            most = std::max(most, lanes);
        }
        if (fewest == threads_) {
            workers.for_each(end - first, [&](std::size_t i) { tidy_body(first + i); });
        } else {
            run_in_lanes(workers, first, end, fewest, tidy_body);
        }
    }
}

std::string estimate_text(double bytes) {
    if (bytes <= 999e6) return fmt::format("{:.0f} MB", std::ceil(bytes / 1e6));
    return fmt::format("{:.1f} GB", std::ceil(bytes / 1e8) / 10);
}

}  // namespace nav::detail
