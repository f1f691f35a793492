#pragma once

#include <array>
#include <memory>
#include <vector>

#include "base/bytes.h"

namespace nav::detail {

/// A copy-on-write array in pages. A copy shares all pages, and writing to it copies only the page written to. The
/// original must outlive those writes, since a page with one owner is taken to be the writer's own.
template <class T, std::size_t PageSize>
class SharedArray {
public:
    [[nodiscard]] std::size_t size() const { return size_; }
    const T& operator[](std::size_t index) const { return (*pages_[index / PageSize])[index % PageSize]; }

    T& writable(std::size_t index) {
        std::shared_ptr<Page>& page = pages_[index / PageSize];
        if (page.use_count() > 1) page = std::make_shared<Page>(*page);
        return (*page)[index % PageSize];
    }
    /// New entries are value-initialised. The array never shrinks.
    void grow_to(std::size_t size) {
        while (pages_.size() * PageSize < size) pages_.push_back(std::make_shared<Page>());
        if (size > size_) size_ = size;
    }

    [[nodiscard]] std::size_t heap_bytes() const {
        return pages_.size() * shared_bytes<Page> + detail::heap_bytes(pages_);
    }

private:
    using Page = std::array<T, PageSize>;

    std::vector<std::shared_ptr<Page>> pages_;
    std::size_t size_ = 0;
};

}  // namespace nav::detail
