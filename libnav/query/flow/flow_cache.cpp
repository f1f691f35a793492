#include <list>
#include <mutex>

#include "nav/flow_field.h"
#include "query/flow/canonical_options.h"

namespace nav {

FlowOptions detail::canonical_flow_options(FlowOptions options) {
    Traveller& traveller = options.traveller;
    if (!traveller.mediums.empty() && !traveller.medium.empty()) traveller.mediums.push_back(traveller.medium);
    traveller.medium.clear();
    for (std::vector<std::string>* names : {&traveller.mediums, &traveller.abilities, &traveller.exclude_areas}) {
        std::sort(names->begin(), names->end());
        names->erase(std::unique(names->begin(), names->end()), names->end());
    }
    std::erase_if(traveller.medium_costs, [](const MediumCost& each) { return each.cost == 1; });
    std::ranges::stable_sort(traveller.medium_costs, {}, &MediumCost::medium);
    return options;
}

struct FlowCache::Impl {
    struct Entry {
        Vec3 goal;
        FlowOptions options;
        FlowField field;
    };

    void trim() {
        std::size_t bytes = 0;
        for (const Entry& entry : entries) bytes += entry.field.heap_bytes();
        while (entries.size() > 1 && (entries.size() > most_fields || bytes > most_bytes)) {
            // Another thread may have grown the field since the sum was taken.
            bytes -= std::min(bytes, entries.back().field.heap_bytes());
            entries.pop_back();
        }
    }

    std::size_t most_fields = 0;
    std::size_t most_bytes = 0;
    std::mutex mutex;
    /// The field that was asked for last comes first.
    std::list<Entry> entries;
};

FlowCache::FlowCache(std::size_t most_fields, std::size_t most_bytes) : impl_(std::make_unique<Impl>()) {
    impl_->most_fields = most_fields;
    impl_->most_bytes = most_bytes;
}
FlowCache::FlowCache(FlowCache&& other) noexcept = default;
FlowCache& FlowCache::operator=(FlowCache&& other) noexcept = default;
FlowCache::~FlowCache() = default;

Result<FlowCache::Lease> FlowCache::acquire(const Snapshot& world, const Vec3& goal, const FlowOptions& options) {
    FlowOptions key = detail::canonical_flow_options(options);
    const std::scoped_lock lock(impl_->mutex);
    std::list<Impl::Entry>& entries = impl_->entries;
    const auto known = std::ranges::find_if(
        entries, [&](const Impl::Entry& entry) { return entry.goal == goal && entry.options == key; });
    const bool reused = known != entries.end() && !known->field.stale(world);
    if (reused) {
        entries.splice(entries.begin(), entries, known);
    } else {
        const Result<FlowField> field = FlowField::create(world, goal, key);
        if (!field) return field.error();
        if (known != entries.end()) entries.erase(known);
        entries.push_front({goal, std::move(key), *field});
    }
    impl_->trim();
    return Lease{entries.front().field, reused};
}

std::size_t FlowCache::size() const {
    const std::scoped_lock lock(impl_->mutex);
    return impl_->entries.size();
}

}  // namespace nav
