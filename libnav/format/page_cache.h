#pragma once

#include <atomic>
#include <list>
#include <mutex>
#include <span>

#include "format/collision_page.h"

namespace nav::detail {

/// Keeps the decoded collision pages of a world. Over its limit, it drops those that were used least recently. Any
/// number of threads may use it at once, and without a limit they take no lock to find a page.
class PageCache {
public:
    using Page = std::shared_ptr<const CollisionPage>;

    /// A page's place in the cache. Its owner must `forget` it before it ends.
    class Slot {
        friend PageCache;
        Page page_;
        std::uint64_t bytes_ = 0;
        std::list<Slot*>::iterator age_;
        /// Once this is set, `page_` never changes.
        std::atomic<bool> settled_ = false;
    };

    /// `limit` is in bytes, and 0 means none.
    explicit PageCache(std::uint64_t limit = 0) : limit_(limit) {}

    /// Returns null unless the slot holds its page. The page lasts as long as both the result and the slot do.
    [[nodiscard]] Page find(Slot& slot) {
        return slot.settled_.load(std::memory_order_acquire) ? unowned(slot) : find_locked(slot);
    }
    /// Puts a page into the slot, unless another thread has just done so.
    void keep(Slot& slot, const Page& page, std::uint64_t bytes);
    void forget(std::span<Slot> slots);

private:
    /// Threads that share a page would contend for its count of owners.
    static Page unowned(const Slot& slot) { return {Page(), slot.page_.get()}; }
    Page find_locked(Slot& slot);
    void drop(Slot& slot);

    const std::uint64_t limit_;
    std::mutex mutex_;
    std::uint64_t bytes_ = 0;
    /// With a limit, the slots that hold a page, from the least recently used on.
    std::list<Slot*> by_age_;
};

}  // namespace nav::detail
