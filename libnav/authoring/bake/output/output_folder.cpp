#include "authoring/bake/output/output_folder.h"

#include <cassert>

#include "base/failure.h"
#include "platform/files.h"
#include "platform/paths.h"

namespace nav::detail {
namespace {

constexpr std::string_view chunk_extension = ".navchunk";
constexpr std::string_view collision_extension = ".navcollision";

/// Returns a form of the name that every file system, shell and archive accepts. It need not be unique.
std::string safe_label(std::string_view name) {
    constexpr std::size_t longest = 48;
    std::string label(name.substr(0, longest));
    for (char& c : label) {
        const bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
        if (!plain && (c != '-' || &c == label.data())) c = '_';
    }
    return label;
}

/// The tag is a hash of both the label and the contents. So a file's name proves that a bake wrote it, and a user's
/// copy under another name is never removed.
std::string tagged_name(std::string_view label, std::uint64_t content_hash, std::string_view extension) {
    const std::uint64_t tag = hash_bytes(as_bytes(fmt::format("{}-{:016x}", label, content_hash)));
    return fmt::format("{}-{:016x}{}", label, tag, extension);
}

/// Returns the extension of a chunk or collision file, and an empty string for any other file.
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

bool file_holds(const std::filesystem::path& path, ByteView bytes) {
    return path_kind(path) == PathKind::file && as_text(map_file(path).view) == as_text(bytes);
}

bool was_baked(const std::filesystem::path& folder, const std::string& name, const std::set<std::string>& published) {
    if (const auto target = target_of_temporary(name)) {
        return *target == index_file_name || !baked_extension(*target).empty();
    }
    const std::string_view extension = baked_extension(name);
    if (extension.empty() || path_kind(file_in(folder, name)) != PathKind::file) return false;
    if (published.contains(name)) return true;
    const std::size_t dash = name.rfind('-');
    return dash != std::string::npos &&
           name == tagged_name(name.substr(0, dash), hash_bytes(map_file(file_in(folder, name)).view), extension);
}

}  // namespace

OutputFolder::OutputFolder(std::filesystem::path folder, const BakeListener& listener, FolderUse use)
    : folder_(std::move(folder)), listener_(&listener), use_(use) {
    if (path_kind(folder_) == PathKind::file)
        fail_argument("{}: is a file; a world is baked into a folder", utf8_of(folder_));
    if (use != FolderUse::read || path_kind(folder_) == PathKind::folder) make_and_lock();
}

void OutputFolder::make_and_lock() {
    const LockMode mode = use_ == FolderUse::publish ? LockMode::exclusive : LockMode::shared;
    // The writer that held the lock may have failed and removed the folder. The folder must then be made and locked
    // again.
    for (bool locked = false; !locked;) {
        for (auto above = folder_; above.has_relative_path() && path_kind(above) == PathKind::missing;
             above = above.parent_path()) {
            made_folders_.push_back(above);
        }
        make_folders(folder_);
        const std::uint64_t identity = stamp_of(folder_).identity;
        lock_ = lock_folder(folder_, mode, [&] { listener_->progress({.stage = BakeStage::wait}); });
        locked = use_ == FolderUse::read ||
                 (path_kind(folder_) == PathKind::folder && stamp_of(folder_).identity == identity);
    }
}

OutputFolder::~OutputFolder() {
    if (use_ != FolderUse::publish) return;
    for (const std::filesystem::path& file : unpublished_) {
        // A file that cannot be removed now is an orphan, which the next bake removes.
        static_cast<void>(guarded([&] { remove_file(file); }));
    }
    remove_folder_if_empty(cache_folder(folder_));
    for (const std::filesystem::path& folder : made_folders_) remove_folder_if_empty(folder);
}

IndexedFile OutputFolder::add_chunk(const ChunkSettings& settings, ByteView bytes) {
    return add(settings, chunk_extension, bytes);
}

IndexedFile OutputFolder::add_collision(const ChunkSettings& settings, ByteView bytes) {
    return add(settings, collision_extension, bytes);
}

void OutputFolder::add_to_cache(const CacheFile& file) {
    make_folders(cache_folder(folder_));
    add_file(file_in(cache_folder(folder_), file.name), file.bytes);
}

IndexedFile OutputFolder::add(const ChunkSettings& settings, std::string_view extension, ByteView bytes) {
    const std::uint64_t hash = hash_bytes(bytes);
    const std::string label = safe_label(settings.sublevel) + "-" + safe_label(settings.agent.name);
    IndexedFile file{tagged_name(label, hash, extension), bytes.size(), hash};
    add_file(file_in(folder_, file.name), bytes);
    return file;
}

void OutputFolder::add_file(const std::filesystem::path& path, ByteView bytes) {
    assert(use_ != FolderUse::read);
    if (file_holds(path, bytes)) return;
    if (path_kind(path) == PathKind::missing) {
        const std::lock_guard lock(mutex_);
        unpublished_.push_back(path);
    }
    replace_file(path, bytes);
}

bool OutputFolder::has_published(const Index& index) const {
    return file_holds(index_file(folder_), encode_index(index));
}

std::set<std::string> OutputFolder::published_names() const {
    const Result<Index> index = guarded([&] { return read_index(folder_); });
    return index ? file_names_in(*index) : std::set<std::string>();
}

std::vector<std::filesystem::path> OutputFolder::orphans(const std::set<std::string>& kept,
                                                         const std::set<std::string>& published) const {
    std::vector<std::filesystem::path> files;
    for (const std::string& name : list_folder(folder_)) {
        if (kept.contains(name)) continue;
        // A file that cannot be read is left alone, because nothing proves that a bake wrote it.
        const Result<bool> baked = guarded([&] { return was_baked(folder_, name, published); });
        if (baked && *baked) files.push_back(file_in(folder_, name));
    }
    const std::filesystem::path cache = cache_folder(folder_);
    if (path_kind(cache) != PathKind::folder) return files;
    for (const std::string& name : list_folder(cache)) {
        if (!kept.contains(name) && is_cache_file_name(target_of_temporary(name).value_or(name))) {
            files.push_back(file_in(cache, name));
        }
    }
    return files;
}

void OutputFolder::publish(const Index& index, const std::set<std::string>& cached) {
    assert(use_ == FolderUse::publish);
    std::set<std::string> wanted = file_names_in(index);
    for (const std::string& name : wanted) {
        const std::filesystem::path file = file_in(folder_, name);
        if (path_kind(file) != PathKind::file)
            fail(ErrorCode::file_missing, "{}: is missing; bake again", utf8_of(file));
    }
    wanted.insert(cached.begin(), cached.end());
    const std::vector<std::filesystem::path> unwanted = orphans(wanted, published_names());

    const bool is_new = !has_published(index);
    if (is_new) {
        // Syncing first ensures that not even a power cut leaves an index that names a missing file.
        sync_folder(folder_);
        replace_file(index_file(folder_), encode_index(index));
    }
    unpublished_.clear();
    if (is_new || !unwanted.empty()) sync_folder(folder_);

    for (const std::filesystem::path& file : unwanted) {
        const Result<> removed = guarded([&] { remove_file(file); });
        if (!removed) listener_->warning(removed.error().message + "; the new world does not need it");
    }
}

std::size_t OutputFolder::clean() {
    assert(use_ == FolderUse::publish);
    std::vector<std::filesystem::path> files = orphans({}, published_names());
    const std::filesystem::path index = index_file(folder_);
    if (path_kind(index) == PathKind::file) files.insert(files.begin(), index);
    for (const std::filesystem::path& file : files) remove_file(file);
    return files.size();
}

}  // namespace nav::detail
