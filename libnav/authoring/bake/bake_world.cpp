#include "nav/bake_world.h"

#include "authoring/bake/output/output_folder.h"
#include "authoring/bake/world_baker.h"
#include "authoring/manifest/manifest.h"
#include "base/failure.h"
#include "platform/files.h"
#include "platform/process_memory.h"
#include "voxel/profile.h"

namespace nav {
namespace {

void check_bake_options(const BakeOptions& options) {
    constexpr std::size_t max_shards = 1'000'000;
    if (options.mode > BakeMode::check) detail::fail_argument("the bake mode is unknown");
    if (options.shard_index >= options.shard_count || options.shard_count > max_shards) {
        detail::fail_argument("shard_index must be below shard_count, and that at most {}", max_shards);
    }
    if (options.mode != BakeMode::part && (!options.only.empty() || options.shard_count > 1)) {
        detail::fail_argument("only and shard_count need BakeMode::part");
    }
}

Result<BakeReport> bake_described(const std::function<detail::Manifest()>& describe,
                                  const std::filesystem::path& folder, const BakeOptions& options) {
    std::vector<std::string> warnings;
    BakeOptions collecting = options;
    collecting.on_warning = [&](const std::string& warning) {
        warnings.push_back(warning);
        if (options.on_warning) options.on_warning(warning);
    };
    Result<BakeReport> report = detail::guarded([&] {
        check_bake_options(options);
        detail::Manifest manifest = describe();
        for (const std::string& warning : manifest.warnings) collecting.on_warning(warning);
        return detail::bake_world(std::move(manifest.spec), folder, collecting);
    });
    if (report) report->warnings = std::move(warnings);
    // An editor lives on after the bake, and should not stay as large as the bake made it.
    detail::return_freed_memory();
    return report;
}

}  // namespace

Result<BakeReport> bake_manifest(const std::filesystem::path& manifest, const std::filesystem::path& folder,
                                 const BakeOptions& options) {
    return bake_described([&] { return detail::read_manifest(manifest, options.inputs); }, folder, options);
}

Result<BakeReport> bake_levels(const LevelList& levels, const std::filesystem::path& folder,
                               const BakeOptions& options) {
    const auto describe = [&] {
        if (levels.collision_source > CollisionSource::both || levels.collision_naming > CollisionNaming::godot) {
            detail::fail_argument("the collision source or naming is unknown");
        }
        detail::Manifest described{detail::spec_of_levels(levels.files, levels.agent, levels.bounds, levels.padding)};
        described.spec.collision_source = levels.collision_source;
        described.spec.collision_naming = levels.collision_naming;
        return described;
    };
    return bake_described(describe, folder, options);
}

Result<std::size_t> clean_baked_folder(const std::filesystem::path& folder, const BakeOptions& options) {
    detail::BakeListener listener;
    if (options.on_progress) listener.progress = options.on_progress;
    return detail::guarded([&]() -> std::size_t {
        if (detail::path_kind(folder) == detail::PathKind::missing) return 0;
        return detail::OutputFolder(folder, listener).clean();
    });
}

std::filesystem::path baked_index_path(const std::filesystem::path& folder) {
    return detail::index_file(folder);
}

OpenGap open_gap(const AgentProfile& agent) {
    if (agent.walk) {
        // A walker has to pass between walls only in plan.
        const Result<AgentProfile> whole = detail::guarded([&] { return detail::resolved(agent); });
        const double voxel = whole ? whole->voxel_size : agent.voxel_size;
        return {2 * agent.keep_out() + 3 * voxel, 2 * agent.keep_out() + 2 * voxel};
    }
    const double voxel = agent.voxel_size == 0 ? 2 * agent.radius : agent.voxel_size;
    return {2 * agent.keep_out() + 3.5 * voxel, 2 * agent.keep_out() + 2 * voxel};
}

}  // namespace nav
