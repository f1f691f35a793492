#include "godot_files.h"

#include <mutex>
#include <stdexcept>

namespace nav::godot {
namespace {

class GodotFile : public ReadableFile {
public:
    explicit GodotFile(Variant file)
        : file_(std::move(file)), size_(static_cast<std::uint64_t>(file_.call("get_length").integer())) {}

    [[nodiscard]] std::uint64_t size() const override { return size_; }

    Result<> read(std::uint64_t offset, std::span<std::byte> into) const override try {
        const std::scoped_lock lock(cursor_mutex_);
        file_.call("seek", {offset});
        const Variant buffer = file_.call("get_buffer", {std::uint64_t{into.size()}});
        const std::span<const std::byte> bytes = buffer.bytes();
        if (bytes.size() != into.size()) return Error{"the file ended early", ErrorCode::io};
        std::ranges::copy(bytes, into.begin());
        return {};
    } catch (const std::invalid_argument& mismatch) {
        return Error{mismatch.what(), ErrorCode::io};
    }

private:
    Variant file_;
    std::uint64_t size_;
    mutable std::mutex cursor_mutex_;
};

class GodotFolder : public FileSource {
public:
    GodotFolder(std::string folder, Variant open_file) : folder_(std::move(folder)), open_file_(std::move(open_file)) {
        if (!folder_.ends_with('/')) folder_ += '/';
    }

    [[nodiscard]] Result<std::unique_ptr<ReadableFile>> open(std::string_view name) const override try {
        Variant file = open_file_.call("call", {describe(name)});
        if (file.is_null()) return Error{"no such file", ErrorCode::file_missing};
        if (file.type() == GDEXTENSION_VARIANT_TYPE_STRING) return Error{file.text(), ErrorCode::io};
        return {std::make_unique<GodotFile>(std::move(file))};
    } catch (const std::invalid_argument& mismatch) {
        return Error{mismatch.what(), ErrorCode::io};
    }

    [[nodiscard]] std::string describe(std::string_view name) const override { return folder_ + std::string(name); }

private:
    std::string folder_;
    Variant open_file_;
};

}  // namespace

std::shared_ptr<const FileSource> godot_files(std::string folder, Variant open_file) {
    return std::make_shared<GodotFolder>(std::move(folder), std::move(open_file));
}

}  // namespace nav::godot
