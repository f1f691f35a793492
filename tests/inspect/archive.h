#pragma once

#include <string>

#include "base/failure.h"
#include "nav/world.h"
#include "support/files.h"

namespace nav::test {

/// Serves the stored world of format 1 as a game's archive would, so that the library never sees a folder.
class StoredArchive final : public FileSource {
public:
    /// The files whose names end with `hidden` are missing.
    explicit StoredArchive(std::string hidden = "none") : hidden_(std::move(hidden)) {}

    [[nodiscard]] Result<std::unique_ptr<ReadableFile>> open(std::string_view name) const override {
        if (name.ends_with(hidden_)) return Error{"not in the archive", ErrorCode::file_missing};
        return files_->open(name);
    }

private:
    std::string hidden_;
    std::shared_ptr<const FileSource> files_ = folder_source(source_dir() / "testdata/compat/format-1/world");
};

inline Snapshot open_stored(OpenOptions options) {
    options.agent = "drone";
    return detail::unwrap(World::open_source(std::make_shared<StoredArchive>(), options)).snapshot();
}

}  // namespace nav::test
