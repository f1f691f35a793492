#include "bake/output_folder.h"

#include <algorithm>
#include <set>

#include "core/failure.h"
#include "core/system.h"

namespace nav::detail {
namespace {

constexpr std::string_view chunk_extension = ".navchunk";
constexpr std::string_view collision_extension = ".navcollision";

/// A reminder of the name that every file system, shell and archive takes. It need not be unique.
std::string safe_label(std::string_view name) {
    constexpr std::size_t longest = 48;
    std::string label(name.substr(0, longest));
    for (char& c : label) {
        const bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
        if (!plain && (c != '-' || &c == label.data())) c = '_';
    }
    return label;
}

/// The tag covers the label as well as the contents, so a file proves by itself that a bake gave it its name, and a
/// user's copy under another name does not.
std::string tagged_name(std::string_view label, std::uint64_t content_hash, std::string_view extension) {
    const std::uint64_t tag = hash_bytes(as_bytes(fmt::format("{}-{:016x}", label, content_hash)));
    return fmt::format("{}-{:016x}{}", label, tag, extension);
}

/// Empty for any file but a chunk or a collision file.
std::string_view baked_extension(std::string_view name) {
    if (name.ends_with(chunk_extension)) return chunk_extension;
    return name.ends_with(collision_extension) ? collision_extension : std::string_view();
}

std::set<std::string> file_names_in(const Index& index) {
    std::set<std::string> names;
    for (const IndexedChunk& chunk : index.chunks) {
        names.insert(chunk.chunk.name);
        if (!chunk.collision.name.empty()) names.insert(chunk.collision.name);
    }
    return names;
}

std::set<std::string> published_names(const std::filesystem::path& folder) {
    const Result<Index> index = guarded([&] { return read_index(folder); });
    return index ? file_names_in(*index) : std::set<std::string>();
}

bool was_baked(const std::filesystem::path& folder, const std::string& name, const std::set<std::string>& published) {
    if (const auto target = target_of_temporary(name)) {
        return *target == index_file_name || !baked_extension(*target).empty();
    }
    const std::string_view extension = baked_extension(name);
    if (extension.empty() || path_kind(folder / name) != PathKind::file) return false;
    if (published.contains(name)) return true;
    const std::size_t dash = name.rfind('-');
    return dash != std::string::npos &&
           name == tagged_name(name.substr(0, dash), hash_bytes(map_file(folder / name).view), extension);
}

}  // namespace

OutputFolder::OutputFolder(std::filesystem::path folder, const BakeListener& listener)
    : folder_(std::move(folder)), listener_(&listener) {
    if (path_kind(folder_) == PathKind::file) fail("{}: is a file; a world is baked into a folder", folder_.string());
    make_folders(folder_);
    lock_ = lock_folder(folder_, LockMode::exclusive, [&] { listener.progress({.stage = BakeStage::wait}); });
}

OutputFolder::~OutputFolder() {
    for (const std::string& name : unpublished_) {
        // What cannot be removed now is an orphan for the next bake.
        static_cast<void>(guarded([&] { remove_file(folder_ / name); }));
    }
}

IndexedFile OutputFolder::add_chunk(const ChunkSettings& settings, ByteView bytes) {
    return add(settings, chunk_extension, bytes);
}

IndexedFile OutputFolder::add_collision(const ChunkSettings& settings, ByteView bytes) {
    return add(settings, collision_extension, bytes);
}

IndexedFile OutputFolder::add(const ChunkSettings& settings, std::string_view extension, ByteView bytes) {
    const std::uint64_t hash = hash_bytes(bytes);
    const std::string label = safe_label(settings.sublevel) + "-" + safe_label(settings.agent.name);
    IndexedFile file{tagged_name(label, hash, extension), bytes.size(), hash};
    if (path_kind(folder_ / file.name) == PathKind::missing) {
        const std::lock_guard lock(mutex_);
        unpublished_.push_back(file.name);
    }
    write_unless_same(file.name, bytes);
    return file;
}

void OutputFolder::write_unless_same(const std::string& name, ByteView bytes) const {
    const std::filesystem::path path = folder_ / name;
    if (path_kind(path) == PathKind::file && as_text(map_file(path).view) == as_text(bytes)) return;
    replace_file(path, bytes);
}

void OutputFolder::publish(const Index& index) {
    const std::set<std::string> wanted = file_names_in(index);
    const std::set<std::string> published = published_names(folder_);
    const std::vector<std::string> present = list_folder(folder_);
    for (const std::string& name : wanted) {
        if (!std::ranges::binary_search(present, name)) fail("{}: is missing; bake again", (folder_ / name).string());
    }

    // In this order, not even a power cut leaves an index that names a missing file.
    sync_folder(folder_);
    write_unless_same(std::string(index_file_name), encode_index(index));
    unpublished_.clear();
    sync_folder(folder_);

    for (const std::string& name : present) {
        if (wanted.contains(name)) continue;
        const Result<> removed = guarded([&] {
            if (was_baked(folder_, name, published)) remove_file(folder_ / name);
        });
        if (!removed) listener_->warning(removed.error().message + "; the new world does not need it");
    }
}

}  // namespace nav::detail
