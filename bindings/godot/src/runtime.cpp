#include "runtime.h"

#include "conversions.h"
#include "godot_files.h"
#include "nav/contents.h"

namespace nav::godot {
namespace {

struct Runtime : Instance {
    std::optional<OpenWorld> opened;
};

Variant describe(const WorldContents& contents) {
    Variant profiles = Variant::dictionary();
    for (const AgentProfile& agent : contents.agents) {
        profiles.set(agent.name,
                     Variant::dictionary({{"radius", agent.radius}, {"step", agent.walk ? agent.walk->step : 0.0}}));
    }
    Variant sublevels = Variant::dictionary();
    for (const WorldContents::Sublevel& sublevel : contents.sublevels) {
        std::vector<Vec3> corners;
        for (const Bounds& volume : sublevel.volumes) corners.insert(corners.end(), {volume.min, volume.max});
        sublevels.set(sublevel.name, corners);
    }
    return Variant::dictionary({{"profiles", profiles}, {"sublevels", sublevels}});
}

/// Takes the folder, the Callable of `godot_files` and the settings. Returns the profiles and the sublevels.
Variant open(Instance& self, Arguments arguments) {
    const std::shared_ptr<const FileSource> source = godot_files(arguments[0].text(), arguments[1]);
    const Variant& settings = arguments[2];
    const WorldContents contents = checked(read_contents(*source));
    if (contents.frame != Frame{}) {
        throw std::runtime_error("the bake is not in Godot's coordinates: metres, y up and right-handed");
    }

    OpenOptions options;
    for (const AgentProfile& agent : contents.agents) options.agents.push_back(agent.name);
    if (!settings["load_all"].flag()) options.sublevels.emplace();
    World world = checked(World::open_source(source, options));
    Crowd crowd = checked(Crowd::create(
        world.snapshot(), {.work_per_tick = static_cast<std::uint64_t>(settings["work_per_tick"].integer()),
                           .solid = settings["solid"].flag()}));
    static_cast<Runtime&>(self).opened.emplace(OpenWorld{std::move(world), std::move(crowd)});
    return describe(contents);
}

Variant load(Instance& self, Arguments arguments) {
    checked(OpenWorld::of(self).world.load({arguments[0].text()}));
    return true;
}

Variant unload(Instance& self, Arguments arguments) {
    checked(OpenWorld::of(self).world.unload({arguments[0].text()}));
    return true;
}

Variant loaded_sublevels(Instance& self, Arguments /*arguments*/) {
    return array_of(OpenWorld::of(self).world.snapshot().sublevels());
}

Variant revision(Instance& self, Arguments /*arguments*/) {
    return OpenWorld::of(self).world.snapshot().revision();
}

}  // namespace

OpenWorld& OpenWorld::of(Instance& instance) {
    std::optional<OpenWorld>& opened = static_cast<Runtime&>(instance).opened;
    if (!opened) throw std::runtime_error("the world is not open");
    return *opened;
}

Snapshot OpenWorld::snapshot_for(const std::string& profile) const {
    return profile.empty() ? world.snapshot() : checked(world.snapshot().for_agent(profile));
}

Class runtime_class() {
    std::vector<Method> methods{{"open", 3, open},
                                {"load", 1, load},
                                {"unload", 1, unload},
                                {"loaded_sublevels", 0, loaded_sublevels},
                                {"revision", 0, revision}};
    for (const std::vector<Method>& group : {query_methods(), edit_methods(), crowd_methods(), debug_methods()}) {
        methods.insert(methods.end(), group.begin(), group.end());
    }
    return {"LibnavNativeWorld", []() -> std::unique_ptr<Instance> { return std::make_unique<Runtime>(); }, methods};
}

}  // namespace nav::godot
