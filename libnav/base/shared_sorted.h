#pragma once

#include <algorithm>
#include <compare>
#include <memory>
#include <vector>

#include "base/bytes.h"

namespace nav::detail {

/// Makes `shared` the only owner of its value, by copying it if need be.
template <class T>
T& unshared(std::shared_ptr<T>& shared) {
    if (shared.use_count() > 1) shared = std::make_shared<T>(*shared);
    return *shared;
}

/// A copy-on-write set of items, sorted by their unique member `key` and held in pages. A copy takes constant time, and
/// writing to it copies the list of pages and the page written to. The original must outlive those writes.
template <class Item>
class SharedSorted {
public:
    using Key = decltype(Item::key);

    /// A position is valid until the set next changes.
    struct Position {
        std::size_t page = 0;
        std::size_t index = 0;

        friend auto operator<=>(const Position&, const Position&) = default;
    };

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] Position end() const { return {pages_ ? pages_->size() : 0, 0}; }
    const Item& operator[](const Position& at) const { return items(at.page)[at.index]; }
    [[nodiscard]] Position next(const Position& at) const { return wrapped({at.page, at.index + 1}); }
    [[nodiscard]] Position previous(const Position& at) const {
        return at.index > 0 ? Position{at.page, at.index - 1} : Position{at.page - 1, items(at.page - 1).size() - 1};
    }
    /// Counts the items from `first` up to `last`. It may stop counting once there are more than `most`.
    [[nodiscard]] std::size_t count(const Position& first, const Position& last, std::size_t most) const {
        std::size_t sum = last.index;
        for (std::size_t page = first.page; page < last.page && sum <= most + first.index; ++page) {
            sum += items(page).size();
        }
        return sum - first.index;
    }

    /// Returns the position of the first item whose key is not below `key`.
    [[nodiscard]] Position lower_bound(const Key& key) const { return size_ == 0 ? end() : wrapped(place_of(key)); }
    [[nodiscard]] const Item* find(const Key& key) const {
        const Position at = lower_bound(key);
        return at != end() && (*this)[at].key == key ? &(*this)[at] : nullptr;
    }

    /// Inserts the item, or replaces the one that has its key.
    void put(Item item) {
        if (!pages_) pages_ = std::make_shared<Pages>(1, Page{item.key, std::make_shared<Items>()});
        const Position at = place_of(item.key);
        Pages& pages = unshared(pages_);
        Items& page = unshared(pages[at.page].items);
        if (at.index < page.size() && page[at.index].key == item.key) {
            page[at.index] = std::move(item);
            return;
        }
        page.insert(nth(page, at.index), std::move(item));
        pages[at.page].first = page.front().key;
        ++size_;
        if (page.size() < page_size) return;
        auto upper = std::make_shared<Items>(nth(page, page_size / 2), page.end());
        page.resize(page_size / 2);
        page.shrink_to_fit();
        pages.insert(nth(pages, at.page + 1), Page{upper->front().key, upper});
    }

    /// Does nothing if no item has the key.
    void erase(const Key& key) {
        if (find(key) == nullptr) return;
        if (--size_ == 0) return pages_.reset();
        const Position at = place_of(key);
        Pages& pages = unshared(pages_);
        Items& page = unshared(pages[at.page].items);
        page.erase(nth(page, at.index));
        if (page.empty()) {
            pages.erase(nth(pages, at.page));
        } else if (!merge_with_next(at.page) && at.page > 0) {
            merge_with_next(at.page - 1);
        }
    }

    /// Whether one is a copy of the other, and neither has been written to since.
    [[nodiscard]] bool shares_all_with(const SharedSorted& other) const { return pages_ == other.pages_; }

    /// The result leaves out memory that the items point to.
    [[nodiscard]] std::size_t heap_bytes() const {
        if (!pages_) return 0;
        std::size_t bytes = shared_bytes<Pages> + detail::heap_bytes(*pages_);
        for (const Page& page : *pages_) bytes += shared_bytes<Items> + detail::heap_bytes(*page.items);
        return bytes;
    }

private:
    static constexpr std::size_t page_size = 128;

    using Items = std::vector<Item>;
    struct Page {
        /// This key is at most that of the page's first item, and above those of all earlier pages.
        Key first;
        std::shared_ptr<Items> items;
    };
    using Pages = std::vector<Page>;

    static auto nth(auto& vector, std::size_t index) { return vector.begin() + static_cast<std::ptrdiff_t>(index); }
    [[nodiscard]] const Items& items(std::size_t page) const { return *(*pages_)[page].items; }
    [[nodiscard]] Position wrapped(const Position& at) const {
        return at.index < items(at.page).size() ? at : Position{at.page + 1, 0};
    }

    /// Returns where the key is or would be inserted, which may be one past the last item of a page.
    [[nodiscard]] Position place_of(const Key& key) const {
        const auto after = std::ranges::upper_bound(pages_->begin() + 1, pages_->end(), key, {}, &Page::first);
        const Items& page = *(after - 1)->items;
        return {static_cast<std::size_t>(after - pages_->begin()) - 1,
                static_cast<std::size_t>(std::ranges::lower_bound(page, key, {}, &Item::key) - page.begin())};
    }

    /// Merges two pages if both are small, so that memory stays in proportion to the number of items.
    bool merge_with_next(std::size_t page) {
        if (page + 1 == pages_->size() || items(page).size() + items(page + 1).size() > page_size / 2) return false;
        Items& lower = unshared((*pages_)[page].items);
        lower.insert(lower.end(), items(page + 1).begin(), items(page + 1).end());
        pages_->erase(nth(*pages_, page + 1));
        return true;
    }

    /// The pointer is null when the set is empty. No page is ever empty.
    std::shared_ptr<Pages> pages_;
    std::size_t size_ = 0;
};

}  // namespace nav::detail
