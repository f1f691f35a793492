#include "format/page_cache.h"

namespace nav::detail {

PageCache::Page PageCache::find_locked(Slot& slot) {
    const std::lock_guard lock(mutex_);
    if (slot.page_ && limit_ != 0) by_age_.splice(by_age_.end(), by_age_, slot.age_);
    return slot.page_;
}

void PageCache::keep(Slot& slot, const Page& page, std::uint64_t bytes) {
    const std::lock_guard lock(mutex_);
    if (slot.page_) return;
    if (limit_ == 0) {
        slot.page_ = page;
        slot.settled_.store(true, std::memory_order_release);
        return;
    }
    slot.age_ = by_age_.insert(by_age_.end(), &slot);
    slot.page_ = page;
    bytes_ += slot.bytes_ = bytes;
    while (bytes_ > limit_) drop(*by_age_.front());
}

void PageCache::forget(std::span<Slot> slots) {
    const std::lock_guard lock(mutex_);
    for (Slot& slot : slots) {
        if (slot.page_ && limit_ != 0) drop(slot);
    }
}

void PageCache::drop(Slot& slot) {
    by_age_.erase(slot.age_);
    bytes_ -= slot.bytes_;
    slot.page_ = nullptr;
}

}  // namespace nav::detail
