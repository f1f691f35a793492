#include <algorithm>

#include "base/failure.h"
#include "platform/files.h"
#include "platform/input_file.h"
#include "platform/paths.h"
#include "platform/windows/win32.h"

namespace nav::detail {
namespace {

HANDLE handle_of(const InputFile& file) {
    return reinterpret_cast<HANDLE>(file.handle());  // NOLINT(performance-no-int-to-ptr)
}

std::uint64_t joined_halves(DWORD high, DWORD low) {
    return std::uint64_t{high} << 32 | low;
}

}  // namespace

InputFile::InputFile(std::filesystem::path path)
    : path_(std::move(path)), handle_(reinterpret_cast<std::intptr_t>(open_handle(path_, GENERIC_READ).release())) {
    if (handle_ == 0) fail_with_win32(path_, "open");
}

InputFile::~InputFile() {
    ::CloseHandle(handle_of(*this));
}

std::size_t InputFile::size() const {
    if (::GetFileType(handle_of(*this)) != FILE_TYPE_DISK) return 0;
    BY_HANDLE_FILE_INFORMATION about{};
    if (::GetFileInformationByHandle(handle_of(*this), &about) == 0) fail_with_win32(path_, "read");
    if ((about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0) {
        fail(ErrorCode::io, "{}: is a folder, not a file", utf8_of(path_));
    }
    return joined_halves(about.nFileSizeHigh, about.nFileSizeLow);
}

std::size_t InputFile::read_some(std::span<std::byte> room) const {
    const auto wanted = static_cast<DWORD>(std::min<std::size_t>(room.size(), 1 << 24));
    DWORD count = 0;
    if (::ReadFile(handle_of(*this), room.data(), wanted, &count, nullptr) != 0) return count;
    if (::GetLastError() != ERROR_BROKEN_PIPE) fail_with_win32(path_, "read");
    return 0;
}

SharedBytes map_file(const std::filesystem::path& path) {
    const InputFile file(path);
    const std::size_t size = file.size();
    if (size == 0) return {};
    const Win32Handle mapping(::CreateFileMappingW(handle_of(file), nullptr, PAGE_READONLY, 0, 0, nullptr));
    void* address = mapping ? ::MapViewOfFile(mapping.get(), FILE_MAP_READ, 0, 0, size) : nullptr;
    if (address == nullptr) fail_with_win32(path, "map");
    return {{static_cast<const std::byte*>(address), size},
            std::shared_ptr<void>(address, [](void* mapped) { ::UnmapViewOfFile(mapped); })};
}

PathKind path_kind(const std::filesystem::path& path) {
    const std::wstring name = extended_path(path);
    if (name.starts_with(LR"(\\.\)")) return PathKind::file;
    const DWORD attributes = ::GetFileAttributesW(name.c_str());
    if (attributes != INVALID_FILE_ATTRIBUTES) {
        return (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? PathKind::folder : PathKind::file;
    }
    if (!means_missing(::GetLastError())) fail_with_win32(path, "open");
    return PathKind::missing;
}

FileStamp stamp_of(const std::filesystem::path& path) {
    // To open a pipe would take it from the reader that follows.
    if (extended_path(path).starts_with(LR"(\\.\)")) return {};
    const Win32Handle file = open_handle(path, FILE_READ_ATTRIBUTES);
    BY_HANDLE_FILE_INFORMATION about{};
    FILE_BASIC_INFO times{};
    if (!file || ::GetFileInformationByHandle(file.get(), &about) == 0) return {};
    ::GetFileInformationByHandleEx(file.get(), FileBasicInfo, &times, sizeof times);
    // A copying tool can set back the time of the last write, but not that of the last change. FAT has only the first.
    constexpr std::int64_t ticks_before_1970 = 116'444'736'000'000'000;
    const std::int64_t ticks =
        times.ChangeTime.QuadPart != 0 ? times.ChangeTime.QuadPart : times.LastWriteTime.QuadPart;
    return {joined_halves(about.nFileIndexHigh, about.nFileIndexLow),
            joined_halves(about.nFileSizeHigh, about.nFileSizeLow),
            static_cast<std::int64_t>(static_cast<std::uint64_t>(ticks - ticks_before_1970) * 100)};
}

std::filesystem::path real_path(const std::filesystem::path& path) {
    const Win32Handle file = open_handle(path.empty() ? "." : path, FILE_READ_ATTRIBUTES);
    if (!file) fail_with_win32(path, "open");
    std::wstring real(::GetFinalPathNameByHandleW(file.get(), nullptr, 0, 0) + 1, L'\0');
    const DWORD size = ::GetFinalPathNameByHandleW(file.get(), real.data(), static_cast<DWORD>(real.size()), 0);
    if (size == 0 || size >= real.size()) fail_with_win32(path, "open");
    real.resize(size);
    return real.starts_with(LR"(\\?\UNC\)") ? L'\\' + real.substr(7) : real.substr(4);
}

bool is_special_file(const std::filesystem::path& path) {
    if (extended_path(path).starts_with(LR"(\\.\)")) return true;
    const Win32Handle file = open_handle(path, GENERIC_READ);
    return file && ::GetFileType(file.get()) != FILE_TYPE_DISK;
}

std::vector<std::string> list_folder(const std::filesystem::path& folder) {
    std::wstring pattern = extended_path(folder);
    pattern += pattern.ends_with(L'\\') ? L"*" : L"\\*";
    WIN32_FIND_DATAW entry{};
    HANDLE first = ::FindFirstFileExW(pattern.c_str(), FindExInfoBasic, &entry, FindExSearchNameMatch, nullptr, 0);
    if (first == INVALID_HANDLE_VALUE) {
        // Only the root of an empty drive has no entry at all.
        if (::GetLastError() == ERROR_FILE_NOT_FOUND) return {};
        fail_with_win32(folder, "list the folder");
    }
    const std::shared_ptr<void> search(first, ::FindClose);
    std::vector<std::string> names;
    do {
        std::string name = utf8_of(entry.cFileName);
        if (name != "." && name != "..") names.push_back(std::move(name));
    } while (::FindNextFileW(search.get(), &entry) != 0);
    if (::GetLastError() != ERROR_NO_MORE_FILES) fail_with_win32(folder, "list the folder");
    std::sort(names.begin(), names.end());
    return names;
}

}  // namespace nav::detail
