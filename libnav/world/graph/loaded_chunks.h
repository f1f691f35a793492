#pragma once

#include <iterator>
#include <memory>
#include <string>
#include <utility>

#include "base/shared_sorted.h"
#include "format/chunk.h"
#include "format/collision.h"

namespace nav::detail {

struct LoadedChunk {
    Chunk chunk;
    std::uint64_t file_bytes = 0;
    std::unique_ptr<const Collision> collision;  ///< This is null if there is no collision file, or it is not used.
};

/// The chunks of a snapshot, in the order of their sublevels' names. A copy shares them all, and takes constant time.
class LoadedChunks {
    struct Item {
        std::string key;
        std::shared_ptr<const LoadedChunk> chunk;
    };
    using Items = SharedSorted<Item>;

public:
    class Iterator {
    public:
        using value_type = std::shared_ptr<const LoadedChunk>;
        using difference_type = std::ptrdiff_t;

        Iterator() = default;
        Iterator(const Items& items, const Items::Position& at) : items_(&items), at_(at) {}

        const value_type& operator*() const { return (*items_)[at_].chunk; }
        Iterator& operator++() {
            at_ = items_->next(at_);
            return *this;
        }
        Iterator operator++(int) { return {*items_, std::exchange(at_, items_->next(at_))}; }
        bool operator==(const Iterator& other) const { return at_ == other.at_; }

    private:
        const Items* items_ = nullptr;
        Items::Position at_;
    };

    [[nodiscard]] Iterator begin() const { return {items_, {}}; }
    [[nodiscard]] Iterator end() const { return {items_, items_.end()}; }
    [[nodiscard]] std::size_t size() const { return items_.size(); }
    /// Returns null unless the sublevel is loaded.
    [[nodiscard]] const LoadedChunk* find(const std::string& sublevel) const {
        const Item* item = items_.find(sublevel);
        return item == nullptr ? nullptr : item->chunk.get();
    }
    /// Whether nothing was loaded or unloaded between two snapshots of one world.
    [[nodiscard]] bool same_as(const LoadedChunks& other) const { return items_.shares_all_with(other.items_); }
    [[nodiscard]] std::size_t heap_bytes() const { return items_.heap_bytes(); }

    /// Replaces any chunk of the same sublevel.
    void put(const std::shared_ptr<const LoadedChunk>& loaded) { items_.put({loaded->chunk.sublevel, loaded}); }
    void erase(const std::string& sublevel) { items_.erase(sublevel); }

private:
    Items items_;
};

}  // namespace nav::detail
