#include "authoring/bake/cache/scan_cache.h"

#include "base/failure.h"
#include "platform/files.h"
#include "platform/paths.h"

namespace nav::detail {
namespace {

using Companions = std::vector<std::filesystem::path>;

std::uint64_t hash_source(const std::filesystem::path& file) {
    // A block is small enough to be hashed straight from the processor's cache.
    constexpr std::size_t block_bytes = std::size_t{64} << 10;
    FieldWriter blocks;
    read_blocks(file, block_bytes, [&](ByteView block) { blocks.number(hash_bytes(block)); });
    return blocks.hash();
}

std::string entry_name(const SourceFile& source) {
    const std::uint64_t key =
        FieldWriter().text(baker_identity()).text(source.name).number(hash_source(source.path)).hash();
    return cache_file_name(key, scan_extension);
}

std::uint64_t hash_companions(const SourceFile& source, const Companions& companions, const BakeListener& listener) {
    FieldWriter hashes;
    for (const std::filesystem::path& companion : companions) {
        const std::filesystem::path file = source.path.parent_path() / companion;
        listener.input(file);
        // A companion that cannot be read matches no entry. The import then reports the error, if it needs the file.
        const auto hash = guarded([&] { return hash_source(file); });
        hashes.number(hash ? *hash : 0);
    }
    return hashes.hash();
}

/// Identifies a version of a file. The stamps catch a file that was half written and then saved with the same bytes.
struct SourceState {
    std::vector<FileStamp> stamps;
    std::string entry_name;
    std::uint64_t companions_hash = 0;

    friend bool operator==(const SourceState&, const SourceState&) = default;
};

SourceState state_of(const SourceFile& source, const Companions& companions, const BakeListener& listener) {
    std::vector<FileStamp> stamps{stamp_of(source.path)};
    for (const auto& companion : companions) stamps.push_back(stamp_of(source.path.parent_path() / companion));
    return {std::move(stamps), entry_name(source), hash_companions(source, companions, listener)};
}

/// Makes the scan's cache entry. Warnings lose their leading path there, so that the folder can be moved.
CachedScan with_entry(const SourceFile& source, FileScan scan, std::string name, std::uint64_t companions_hash) {
    const std::string path = utf8_of(source.path);
    std::vector<std::string> warnings = scan.warnings;
    for (std::string& warning : scan.warnings) {
        if (warning.starts_with(path)) warning.erase(0, path.size());
    }
    FieldWriter fields;
    fields.number(companions_hash).text(as_text(encode_scan(scan)));
    scan.warnings = std::move(warnings);
    return {std::move(scan), {std::move(name), fields.sealed()}};
}

}  // namespace

std::optional<CachedScan> find_scan(const SourceFile& source, const std::filesystem::path& folder,
                                    Companions& companions, const BakeListener& listener) {
    if (folder.empty() || path_kind(cache_folder(folder)) != PathKind::folder) return std::nullopt;
    const std::string name = entry_name(source);
    Result<Bytes> entry = guarded([&] { return read_file(file_in(cache_folder(folder), name)); });
    if (!entry) return std::nullopt;
    Result<FieldReader> fields = guarded([&] { return FieldReader(*entry); });
    if (!fields) return std::nullopt;
    const std::uint64_t companions_hash = fields->number();
    std::optional<FileScan> scan = decode_scan(fields->bytes());
    if (!scan) return std::nullopt;
    companions = scan->companions;
    if (hash_companions(source, companions, listener) != companions_hash) return std::nullopt;
    for (std::string& warning : scan->warnings) warning.insert(0, utf8_of(source.path));
    return CachedScan{std::move(*scan), {name, *std::move(entry)}};
}

CachedScan scan_by_importing(const SourceFile& source, Companions companions, Workers& workers,
                             const BakeListener& listener) {
    // A cache entry ties a scan to hashes, so both must come from the same bytes: the files are hashed before and after
    // the import. Only an import reveals the companions, so a file with new companions is imported twice.
    constexpr int attempts = 4;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        const SourceState before = state_of(source, companions, listener);
        const auto level = std::make_shared<LevelFile>(source.path, source.project, &workers);
        FileScan scan = level->take_scan();
        if (scan.companions == companions && state_of(source, companions, listener) == before) {
            CachedScan scanned = with_entry(source, std::move(scan), before.entry_name, before.companions_hash);
            scanned.level = level;
            return scanned;
        }
        companions = scan.companions;
    }
    fail(ErrorCode::changed, "{}: keeps changing while it is read; bake again once it is saved", utf8_of(source.path));
}

}  // namespace nav::detail
