#pragma once

// What every function of the C interface does at its border: report errors, check arguments and fill lists.

#include <cstring>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "nav/nav.h"
#include "nav/result.h"

namespace nav::c {

struct Refusal : std::runtime_error {
    Refusal(LibnavResult result, const std::string& message) : std::runtime_error(message), code(result) {}

    LibnavResult code;
};

[[noreturn]] void refuse(LibnavResult code, const std::string& message);
[[noreturn]] void refuse(const Error& error);

inline void unwrap(const Result<>& result) {
    if (!result) refuse(result.error());
}

template <class Value>
Value unwrap(Result<Value> result) {
    if (!result) refuse(result.error());
    return *std::move(result);
}

/// Makes the exception that is being handled the thread's last error, and returns its code.
LibnavResult report_exception(const char* function) noexcept;

template <class Body>
LibnavResult guarded(const char* function, const Body& body) noexcept {
    try {
        body();
        return NAV_OK;
    } catch (...) {
        return report_exception(function);
    }
}

template <class Value>
Value& required(Value* pointer, const char* name) {
    if (pointer == nullptr) refuse(NAV_INVALID_ARGUMENT, std::string("'") + name + "' is NULL");
    return *pointer;
}

/// The pointer may be null only if the array is empty.
template <class Item>
std::span<Item> array_of(Item* items, std::size_t count, const char* name) {
    return count == 0 ? std::span<Item>() : std::span(&required(items, name), count);
}

inline std::span<const std::byte> bytes_of(const void* data, std::size_t size, const char* name) {
    return array_of(static_cast<const std::byte*>(data), size, name);
}

inline std::string text_of(const char* text) {
    return text == nullptr ? "" : text;
}

std::vector<std::string> texts_of(const char* const* texts, std::size_t count, const char* name);

/// Fails unless a struct that has `known` bytes in this release can have the size that a caller gave it.
void check_size(std::size_t given, std::size_t known);

/// Returns the caller's struct, with the defaults of the members that its header did not have yet.
template <class Options>
Options options_of(const Options* given, Options defaults) {
    if (given == nullptr) return defaults;
    check_size(given->size, sizeof(Options));
    std::memcpy(&defaults, given, given->size);
    return defaults;
}

template <class Options>
LibnavResult give_defaults(const char* function, Options* options, Options defaults) noexcept {
    return guarded(function, [&] {
        defaults.size = required(options, "options").size;
        check_size(defaults.size, sizeof(Options));
        std::memcpy(options, &defaults, defaults.size);
    });
}

/// Fills a caller's array as far as it goes, and counts all the items.
template <class Item>
class ListWriter {
public:
    ListWriter(Item* items, std::size_t capacity, std::size_t* count)
        : items_(array_of(items, capacity, "the array")), count_(&required(count, "count")) {
        *count_ = 0;
    }

    void add(const Item& item) {
        if (*count_ < items_.size()) items_[*count_] = item;
        ++*count_;
    }

    /// Fails if some items did not fit.
    void finish() const {
        if (*count_ <= items_.size()) return;
        refuse(NAV_BUFFER_TOO_SMALL, "the list has " + std::to_string(*count_) + " items, and the array has room for " +
                                         std::to_string(items_.size()));
    }

private:
    std::span<Item> items_;
    std::size_t* count_;
};

}  // namespace nav::c
