#include "authoring/bake/cache/chunk_record.h"

#include "base/failure.h"
#include "platform/files.h"
#include "platform/paths.h"

namespace nav::detail {
namespace {

std::optional<std::string> fault_in_file(const std::filesystem::path& folder, std::string_view name,
                                         std::uint64_t expected_hash, std::string_view noun) {
    const std::filesystem::path path = file_in(folder, name);
    if (path_kind(path) != PathKind::file) return fmt::format("its {} is missing", noun);
    const Result<std::uint64_t> hash = guarded([&] { return hash_bytes(map_file(path).view); });
    if (!hash || *hash != expected_hash) return fmt::format("its {} is damaged", noun);
    return std::nullopt;
}

}  // namespace

std::optional<ChunkRecord> read_record(const std::filesystem::path& folder, const std::string& name) {
    ChunkRecord record;
    if (!guarded([&] { FieldReader(read_file(file_in(cache_folder(folder), name))).read(record); }))
        return std::nullopt;
    record.key = key_of(record.recipe);
    const bool leaves_folder = (record.file + record.collision_file).find_first_of("/\\") != std::string::npos;
    if (leaves_folder || record_name(record) != name) return std::nullopt;
    return record;
}

std::vector<ChunkRecord> read_records(const std::filesystem::path& folder) {
    std::vector<ChunkRecord> records;
    if (path_kind(cache_folder(folder)) != PathKind::folder) return records;
    for (const std::string& name : list_folder(cache_folder(folder))) {
        if (!name.ends_with(record_extension)) continue;
        if (auto record = read_record(folder, name)) records.push_back(std::move(*record));
    }
    return records;
}

std::optional<std::string> fault_in_files(const std::filesystem::path& folder, const ChunkRecord& record) {
    if (auto fault = fault_in_file(folder, record.file, record.hash, "chunk file")) return fault;
    if (record.collision_file.empty()) return std::nullopt;
    return fault_in_file(folder, record.collision_file, record.collision_hash, "collision file");
}

}  // namespace nav::detail
