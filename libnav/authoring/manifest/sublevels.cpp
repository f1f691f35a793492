#include "authoring/manifest/sublevels.h"

#include "authoring/import/scene.h"
#include "authoring/manifest/tables.h"
#include "authoring/text/text.h"
#include "authoring/text/value_limits.h"
#include "authoring/text/world_tables.h"
#include "base/failure.h"
#include "base/message.h"
#include "platform/paths.h"

namespace nav::detail {
namespace {

[[noreturn]] void refuse_without_world(const TomlValue& value) {
    value.refuse(excerpt(value.key) + " needs a [world] table, with the unit and axes to convert to");
}

Transform placement_of(const TomlValue& entry, const std::filesystem::path& file, const WorldFrames& frames) {
    const Frame& usual = extension_of(file) == ".obj" ? frames.obj : frames.gltf;
    if (entry.is_text()) return frames.world ? conversion(usual, *frames.world) : Transform{};
    if (frames.world) return read_placement(entry) * conversion(read_frame(entry, usual), *frames.world);
    for (const std::string_view key : {"unit", "up", "handedness"}) {
        if (const TomlValue* value = entry.find(key)) refuse_without_world(*value);
    }
    return read_placement(entry);
}

std::vector<PlacedFile> read_geometry(std::span<const TomlValue> entries, const std::filesystem::path& folder,
                                      FileFinder& finder, const WorldFrames& frames) {
    std::vector<PlacedFile> geometry;
    for (const TomlValue& entry : entries) {
        if (!entry.is_text() && !entry.is_table()) entry.expected("a file's name in quotes, or { file = ... }");
        if (entry.is_text() && entry.text().starts_with('!')) {
            TomlValue pattern = entry;
            pattern.content = entry.text().substr(1);
            for (const std::filesystem::path& file : finder.find(pattern, folder, is_scene_file)) {
                const std::filesystem::path opened = finder.opened(file);
                std::erase_if(geometry, [&](const PlacedFile& placed) { return placed.file == opened; });
            }
            continue;
        }
        if (entry.is_table()) entry.only({"file", "piece", "translate", "rotate", "scale", "unit", "up", "handedness"});
        const TomlValue& written = entry.is_table() ? entry.at("file") : entry;
        for (const std::filesystem::path& file : finder.find(written, folder, is_scene_file)) {
            if (!is_scene_file(file)) {
                written.refuse(utf8_of(finder.opened(file)) +
                               (is_voxel_map(file) ? ": a voxel map is baked alone, without a manifest"
                                                   : ": not a mesh file; export it as .obj, .gltf or .glb"));
            }
            const std::filesystem::path name = file.has_root_path() ? file.filename() : file;
            geometry.push_back({finder.opened(file), placement_of(entry, file, frames), valid_utf8(utf8_of(name)),
                                entry.is_table() ? name_or_none(entry, "piece") : ""});
        }
    }
    return geometry;
}

void read_volume(const TomlValue& entry, std::span<const AgentProfile> agents, SublevelSpec& sublevel) {
    entry.only({"min", "max", "fit", "padding", "filter"});
    const TomlValue* filter = entry.find("filter");
    const Padding padding = read_padding(entry);
    if (const TomlValue* fit = entry.find("fit"); fit != nullptr && fit->boolean()) {
        if (entry.find("min") != nullptr || entry.find("max") != nullptr) {
            fit->refuse("a volume has either 'fit', or 'min' and 'max'");
        }
        if (sublevel.fitted_volume) fit->refuse("a sublevel has at most one volume with 'fit'");
        sublevel.fitted_volume = padding;
        if (filter != nullptr) sublevel.forced_filters.push_back({filter->name(), std::nullopt});
        return;
    }
    const Bounds box{entry.at("min").point(), entry.at("max").point()};
    // Padding must not hide that the corners are the wrong way round.
    sublevel.volumes.push_back(box.empty() ? box : padding.around(box));
    if (filter != nullptr) sublevel.forced_filters.push_back({filter->name(), sublevel.volumes.back()});
    for (const AgentProfile& agent : agents) {
        if (const auto problem = volume_problem(sublevel.volumes.back(), agent)) entry.refuse("the volume " + *problem);
    }
}

std::string name_after_file(const TomlValue* pattern, const PlacedFile& placed) {
    const std::filesystem::path file = path_from_utf8(placed.name);
    if (pattern == nullptr) return utf8_of(file.stem());
    std::string name;
    for (std::string_view rest = pattern->name(); !rest.empty();) {
        const std::string_view word = rest.substr(0, rest[0] == '{' ? std::min(rest.find('}'), rest.size()) + 1 : 1);
        if (word == "{stem}") {
            name += utf8_of(file.stem());
        } else if (word == "{folder}") {
            name += utf8_of(file.parent_path().filename());
        } else if (word[0] == '{') {
            pattern->refuse(fmt::format("unknown {} in 'name'; there are '{{stem}}' and '{{folder}}'", excerpt(word)));
        } else {
            name += word;
        }
        rest.remove_prefix(word.size());
    }
    if (name.size() > max_name_bytes) {
        pattern->refuse(fmt::format("'name' is longer than {} bytes for {}", max_name_bytes, placed.name));
    }
    if (name.empty()) pattern->refuse(fmt::format("'name' is empty for {}", placed.name));
    return name;
}

/// Replaces "{stem}" and "{folder}" in all text within `value`.
void expand_file_words(TomlValue& value, const std::filesystem::path& file) {
    for (TomlValue& member : value.members) expand_file_words(member, file);
    auto* text = std::get_if<std::string>(&value.content);
    if (text == nullptr) return;
    if (text->size() > max_path_bytes) value.expected("a path");
    const auto expand = [&](std::string_view word, const std::string& meaning) {
        for (auto at = text->find(word); at != std::string::npos; at = text->find(word, at + meaning.size())) {
            text->replace(at, word.size(), meaning);
        }
    };
    const std::string folder = utf8_of(file.parent_path().filename());
    // For a file beside the manifest, "{folder}/a.obj" must not start at the root.
    if (folder.empty() && (text->starts_with("{folder}/") || text->starts_with("{folder}\\"))) text->insert(0, ".");
    expand("{folder}", folder);
    expand("{stem}", utf8_of(file.stem()));
}

std::uint64_t written_bytes(const TomlValue& value) {
    std::uint64_t bytes = value.key.size() + 4 + (value.is_text() ? value.text().size() : 0);
    for (const TomlValue& member : value.members) bytes += written_bytes(member);
    return bytes;
}

}  // namespace

WorldFrames read_world_frames(const TomlValue* world, const TomlValue* import) {
    if (world == nullptr) {
        if (import != nullptr) refuse_without_world(*import);
        return {};
    }
    const auto frame_of = [](const TomlValue& table, const Frame& usual) {
        return read_frame(table.only({"unit", "up", "handedness"}), usual);
    };
    WorldFrames frames{frame_of(*world, {})};
    frames.obj = *frames.world;
    if (import == nullptr) return frames;
    import->only({"gltf", "obj"});
    if (const TomlValue* gltf = import->find("gltf")) frames.gltf = frame_of(*gltf, frames.gltf);
    if (const TomlValue* obj = import->find("obj")) frames.obj = frame_of(*obj, frames.obj);
    return frames;
}

std::vector<SublevelSpec> SublevelReader::read(const TomlValue& table, const std::filesystem::path& folder) {
    table.only({"name", "each", "geometry", "volumes", "seeds", "occluders", "entity"});
    SublevelSpec shared{.origin = table.origin};
    for (const TomlValue& volume : table.list("volumes")) read_volume(volume, agents_, shared);
    for (const TomlValue& seed : table.list("seeds")) {
        if (!seed.is_array()) seed.expected("a list of points, such as [[0, 2, 0]]");
        shared.seeds.push_back(seed.point());
    }
    for (const TomlValue& entity : table.list("entity")) shared.entities.push_back(read_entity(entity));
    if (table.find("each") == nullptr) {
        shared.name = table.at("name").name();
        shared.geometry = read_geometry(table.list("geometry"), folder, *finder_, *frames_);
        return {shared};
    }
    const std::vector<PlacedFile> files = read_geometry(table.list("each"), folder, *finder_, *frames_);
    generated_bytes_ += files.size() * (written_bytes(table) - written_bytes(table.at("each")));
    if (generated_bytes_ > max_toml_bytes) {
        fail(ErrorCode::limit_exceeded,
             "{}: written out for each of its {} files, the manifest passes the limit of {} MiB", table.origin,
             files.size(), max_toml_bytes >> 20);
    }
    std::vector<SublevelSpec> sublevels;
    for (const PlacedFile& placed : files) {
        SublevelSpec& sublevel = sublevels.emplace_back(shared);
        sublevel.name = name_after_file(table.find("name"), placed);
        if (const TomlValue* written = table.find("geometry")) {
            TomlValue geometry = *written;
            expand_file_words(geometry, path_from_utf8(placed.name));
            sublevel.geometry = read_geometry(geometry.items(), folder, *finder_, *frames_);
        }
        sublevel.geometry.insert(sublevel.geometry.begin(), placed);
    }
    return sublevels;
}

}  // namespace nav::detail
