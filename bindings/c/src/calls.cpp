#include "calls.h"

#include "nav/version.h"

namespace nav::c {
namespace {

static_assert(static_cast<int>(ErrorCode::invalid_argument) == NAV_INVALID_ARGUMENT &&
              static_cast<int>(ErrorCode::cancelled) == NAV_CANCELLED);

thread_local std::string last_error;

LibnavResult report(const char* function, LibnavResult code, const char* message) noexcept {
    try {
        last_error = std::string(function) + ": " + message;
    } catch (const std::bad_alloc&) {
        last_error.clear();
    }
    return code;
}

}  // namespace

void refuse(LibnavResult code, const std::string& message) {
    throw Refusal(code, message);
}

void refuse(const Error& error) {
    refuse(error.code == ErrorCode::other ? LibnavResult{NAV_OTHER_ERROR} : static_cast<LibnavResult>(error.code),
           error.message);
}

LibnavResult report_exception(const char* function) noexcept {
    try {
        throw;
    } catch (const Refusal& refusal) {
        return report(function, refusal.code, refusal.what());
    } catch (const std::bad_alloc&) {
        return report(function, NAV_OUT_OF_MEMORY, "out of memory");
    } catch (const std::exception& exception) {
        return report(function, NAV_OTHER_ERROR, exception.what());
    } catch (...) {
        return report(function, NAV_OTHER_ERROR, "a callback threw an exception");
    }
}

std::vector<std::string> texts_of(const char* const* texts, std::size_t count, const char* name) {
    std::vector<std::string> all;
    for (const char* text : array_of(texts, count, name)) all.push_back(text_of(text));
    return all;
}

void check_size(std::size_t given, std::size_t known) {
    if (given <= sizeof(std::size_t) || given % sizeof(std::size_t) != 0)
        refuse(NAV_INVALID_ARGUMENT, "a struct's 'size' must be set to its sizeof");
    if (given > known)
        refuse(NAV_INCOMPATIBLE, "a struct's 'size' is too large: it is not set, or nav.h is newer than the library");
}

}  // namespace nav::c

const char* nav_version() {
    // The release is a string literal, so it ends with a zero.
    return nav::library_version().release.data();  // NOLINT(bugprone-suspicious-stringview-data-usage)
}

const char* nav_last_error() {
    return nav::c::last_error.c_str();
}
