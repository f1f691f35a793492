#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

namespace nav::detail {

/// A file, pipe or device that is open for reading. It keeps no other program from replacing or removing the file.
/// Each system's folder defines it. Failures throw `Failure`, naming the file.
class InputFile {
public:
    explicit InputFile(std::filesystem::path path);
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;
    ~InputFile();

    /// Fails for a folder. A pipe or a device has the size 0.
    [[nodiscard]] std::size_t size() const;
    /// Waits for at least one byte, and returns how many it read. It returns 0 only at the end.
    [[nodiscard]] std::size_t read_some(std::span<std::byte> room) const;
    /// The system's descriptor or handle.
    [[nodiscard]] std::intptr_t handle() const { return handle_; }

private:
    std::filesystem::path path_;
    std::intptr_t handle_;
};

}  // namespace nav::detail
