#include "format/source_files.h"

#include <algorithm>

#include "base/failure.h"
#include "format/container.h"
#include "format/index.h"
#include "platform/paths.h"

namespace nav::detail {
namespace {

class MemoryFile final : public ReadableFile {
public:
    explicit MemoryFile(SharedBytes bytes) : bytes_(std::move(bytes)) {}

    [[nodiscard]] std::uint64_t size() const override { return bytes_.view.size(); }
    Result<> read(std::uint64_t offset, std::span<std::byte> into) const override {
        if (offset > size() || into.size() > size() - offset) {
            return Error{"the range is beyond the end of the file", ErrorCode::invalid_argument};
        }
        std::ranges::copy(bytes_.view.subspan(offset, into.size()), into.begin());
        return {};
    }

private:
    SharedBytes bytes_;
};

class FolderSource final : public FileSource {
public:
    explicit FolderSource(std::filesystem::path folder) : folder_(std::move(folder)) {}

    [[nodiscard]] Result<std::unique_ptr<ReadableFile>> open(std::string_view name) const override {
        return guarded([&] {
            const std::filesystem::path path = file_in(folder_, name);
            if (name == index_file_name && path_kind(path) == PathKind::missing) refuse_folder();
            // A mapping reads only the pages that are used, and does not use up one of the process's file handles.
            if (name.ends_with(".navcollision")) return memory_file(map_file(path));
            const auto bytes = std::make_shared<const Bytes>(read_file(path));
            return memory_file({*bytes, bytes});
        });
    }

    [[nodiscard]] std::string describe(std::string_view name) const override { return utf8_of(file_in(folder_, name)); }

private:
    [[noreturn]] void refuse_folder() const {
        const PathKind kind = path_kind(folder_);
        if (kind == PathKind::folder) {
            fail(ErrorCode::file_missing, "{}: not a baked world: it has no {}; run navbake first", utf8_of(folder_),
                 index_file_name);
        }
        fail(ErrorCode::file_missing, "{}: {}; give the folder that `navbake -o` wrote", utf8_of(folder_),
             kind == PathKind::file ? "is a file" : "no such folder");
    }

    std::filesystem::path folder_;
};

/// Puts the file's name before a source's message, unless the message starts with the file or its folder.
[[noreturn]] void fail_in_source(const Error& error, std::string_view label) {
    const ErrorCode code = error.code == ErrorCode::other ? ErrorCode::io : error.code;
    const std::size_t colon = error.message.find(": ");
    if (colon != std::string::npos && label.starts_with(error.message.substr(0, colon)))
        fail(code, "{}", error.message);
    fail(code, "{}: {}", label, error.message);
}

std::unique_ptr<ReadableFile> opened(const FileSource& source, std::string_view name) {
    Result<std::unique_ptr<ReadableFile>> file = source.open(name);
    if (file && *file) return *std::move(file);
    if (file) fail(ErrorCode::io, "{}: the file source returned a null file", source.describe(name));
    fail_in_source(file.error(), source.describe(name));
}

}  // namespace

std::shared_ptr<const ReadableFile> open_file(const std::shared_ptr<const FileSource>& source, std::string_view name) {
    return {opened(*source, name).release(), [source](const ReadableFile* file) { delete file; }};
}

Bytes read_range(const ReadableFile& file, std::uint64_t offset, std::size_t size, std::string_view label) {
    Bytes bytes(size);
    if (size == 0) return bytes;
    if (const Result<> read = file.read(offset, bytes); !read) fail_in_source(read.error(), label);
    return bytes;
}

Bytes read_container_file(const FileSource& source, std::string_view name) {
    const std::unique_ptr<ReadableFile> file = opened(source, name);
    if (file->size() > 2 * container_payload_limit) {
        fail_damaged("{}: damaged: {} bytes are more than navbake ever writes", source.describe(name), file->size());
    }
    return read_range(*file, 0, file->size(), source.describe(name));
}

std::unique_ptr<ReadableFile> memory_file(SharedBytes bytes) {
    return std::make_unique<MemoryFile>(std::move(bytes));
}

}  // namespace nav::detail

namespace nav {

std::shared_ptr<const FileSource> folder_source(const std::filesystem::path& folder) {
    return std::make_shared<detail::FolderSource>(folder);
}

}  // namespace nav
