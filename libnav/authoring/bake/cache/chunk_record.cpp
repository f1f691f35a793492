#include "authoring/bake/cache/chunk_record.h"

#include <array>

#include "base/failure.h"
#include "platform/files.h"
#include "platform/paths.h"

namespace nav::detail {
namespace {

/// Returns pointers to the record's counts, in the order in which they are stored.
template <class Record>
auto counts_in(Record& record) {
    return std::array{&record.triangles,    &record.blocked_voxels, &record.dropped_voxels, &record.stats.tiles,
                      &record.stats.leaves, &record.stats.boxes,    &record.stats.regions};
}

ChunkRecord decode_record(FieldReader fields) {
    ChunkRecord record{fields.text(), fields.text()};
    for (auto left = fields.number(); left > 0; --left) {
        record.recipe.push_back({fields.text(), fields.number(), fields.number()});
    }
    for (IndexedFile* file : {&record.chunk, &record.collision}) {
        *file = {fields.text(), fields.number(), fields.number()};
        if (file->name.find_first_of("/\\") != std::string::npos)
            fail_damaged("a record names a file outside its folder");
    }
    for (std::uint64_t* count : counts_in(record)) *count = fields.number();
    record.stats.layers = static_cast<std::uint32_t>(fields.number());
    for (auto left = fields.number(); left > 0; --left) record.blocked_seeds.push_back(fields.number());
    return record;
}

std::optional<std::string> fault_in_file(const std::filesystem::path& folder, const IndexedFile& file,
                                         std::string_view noun) {
    const std::filesystem::path path = file_in(folder, file.name);
    if (path_kind(path) != PathKind::file) return fmt::format("its {} is missing", noun);
    const Result<std::uint64_t> hash = guarded([&] { return hash_bytes(map_file(path).view); });
    if (!hash || *hash != file.hash) return fmt::format("its {} is damaged", noun);
    return std::nullopt;
}

}  // namespace

std::string record_name(const Recipe& recipe) {
    return cache_file_name(key_of(recipe), record_extension);
}

CacheFile encode_record(const ChunkRecord& record) {
    FieldWriter fields;
    fields.text(record.sublevel).text(record.agent).number(record.recipe.size());
    for (const Ingredient& ingredient : record.recipe) {
        fields.text(ingredient.label).number(ingredient.hash).number(ingredient.placement);
    }
    for (const IndexedFile* file : {&record.chunk, &record.collision}) {
        fields.text(file->name).number(file->bytes).number(file->hash);
    }
    for (const std::uint64_t* count : counts_in(record)) fields.number(*count);
    fields.number(record.stats.layers).number(record.blocked_seeds.size());
    for (const std::size_t seed : record.blocked_seeds) fields.number(seed);
    return {record_name(record.recipe), fields.sealed()};
}

std::optional<ChunkRecord> read_record(const std::filesystem::path& folder, const std::string& name) {
    Result<ChunkRecord> record =
        guarded([&] { return decode_record(FieldReader(file_in(cache_folder(folder), name))); });
    if (!record || record_name(record->recipe) != name) return std::nullopt;
    return *std::move(record);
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
    if (auto fault = fault_in_file(folder, record.chunk, "chunk file")) return fault;
    if (record.collision.name.empty()) return std::nullopt;
    return fault_in_file(folder, record.collision, "collision file");
}

}  // namespace nav::detail
