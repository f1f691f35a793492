#include "authoring/bake/cache/scan_cache.h"

#include "base/failure.h"
#include "platform/files.h"
#include "platform/paths.h"

namespace nav::detail {
namespace {

using Companions = std::vector<std::filesystem::path>;

std::uint64_t hash_source(const std::filesystem::path& file) {
    // Small enough to be hashed straight from the processor's cache.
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

std::uint64_t hash_companions(const SourceFile& source, const Companions& companions) {
    FieldWriter hashes;
    for (const std::filesystem::path& companion : companions) {
        // One that cannot be read matches no entry, and the import will say why if it is still needed.
        const auto hash = guarded([&] { return hash_source(source.path.parent_path() / companion); });
        hashes.number(hash ? *hash : 0);
    }
    return hashes.hash();
}

/// Stamps catch a file that was saved again with the same bytes, and was half written in between.
struct SourceState {
    std::vector<FileStamp> stamps;
    std::string entry_name;
    std::uint64_t companions_hash = 0;

    friend bool operator==(const SourceState&, const SourceState&) = default;
};

SourceState state_of(const SourceFile& source, const Companions& companions) {
    std::vector<FileStamp> stamps{stamp_of(source.path)};
    for (const auto& companion : companions) stamps.push_back(stamp_of(source.path.parent_path() / companion));
    return {std::move(stamps), entry_name(source), hash_companions(source, companions)};
}

/// Warnings start with the file's path, which an entry must not hold.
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
                                    Companions& companions) {
    if (folder.empty() || path_kind(cache_folder(folder)) != PathKind::folder) return std::nullopt;
    const std::string name = entry_name(source);
    Result<FieldReader> fields = guarded([&] { return FieldReader(file_in(cache_folder(folder), name)); });
    if (!fields) return std::nullopt;
    const std::uint64_t companions_hash = fields->number();
    std::optional<FileScan> scan = decode_scan(fields->bytes());
    if (!scan) return std::nullopt;
    companions = scan->companions;
    if (hash_companions(source, companions) != companions_hash) return std::nullopt;
    for (std::string& warning : scan->warnings) warning.insert(0, utf8_of(source.path));
    return CachedScan{std::move(*scan), {name, std::move(*fields).sealed()}};
}

CachedScan scan_afresh(const SourceFile& source, Companions companions) {
    // An entry ties a scan to hashes, so both must be of the same bytes: the files are hashed on either side of the
    // import. Companions are known only from an import, so a file that has new ones takes a second.
    constexpr int attempts = 4;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        const SourceState before = state_of(source, companions);
        const auto level = std::make_shared<LevelFile>(source.path, source.project);
        FileScan scan = level->take_scan();
        if (scan.companions == companions && state_of(source, companions) == before) {
            CachedScan scanned = with_entry(source, std::move(scan), before.entry_name, before.companions_hash);
            scanned.level = level;
            return scanned;
        }
        companions = scan.companions;
    }
    fail(ErrorCode::changed, "{}: keeps changing while it is read; bake again once it is saved", utf8_of(source.path));
}

}  // namespace nav::detail
