#include "common/entities/entity_file.h"
#include "common/failure.h"
#include "common/platform/files.h"
#include "navquery/operation.h"

namespace nav::tools {
namespace {

Options sublevel_choice() {
    return {{.name = "sublevel", .type = Type::text},
            {.name = "sublevels", .type = Type::names},
            {.name = "set", .type = Type::text}};
}

std::vector<std::string> chosen_sublevels(const World& world, const Arguments& arguments) {
    if (std::ranges::count_if(sublevel_choice(), [&](const Option& o) { return arguments.has(o.name); }) != 1) {
        fail("give exactly one of the keys 'sublevel', 'sublevels' and 'set'");
    }
    if (const auto name = arguments.find<std::string>("sublevel")) return {*name};
    if (const auto set = arguments.find<std::string>("set")) return unwrap(world.load_set(*set));
    return arguments.get<std::vector<std::string>>("sublevels");
}

Reply loaded_reply(const World& world) {
    return {Json::Object{{"status", "ok"}, {"loaded", world.snapshot().sublevels()}}};
}

Reply answer_load(QueryContext& context, const Arguments& arguments) {
    const std::vector<std::string> sublevels = chosen_sublevels(*context.world, arguments);
    unwrap(context.world->load(sublevels));
    unwrap(context.file_entities->note_loaded(*context.world, sublevels));
    return loaded_reply(*context.world);
}

Reply answer_unload(QueryContext& context, const Arguments& arguments) {
    const std::vector<std::string> sublevels = chosen_sublevels(*context.world, arguments);
    unwrap(context.world->unload(sublevels));
    context.file_entities->note_unloaded(sublevels);
    return loaded_reply(*context.world);
}

Reply answer_save(QueryContext& context, const Arguments& arguments) {
    const std::vector<std::byte> saved = unwrap(context.world->save());
    write_output_file(arguments.get_path("file"), as_text(saved));
    return {Json::Object{{"status", "ok"}, {"bytes", saved.size()}}};
}

Reply answer_restore(QueryContext& context, const Arguments& arguments) {
    const Result<RestoreReport> report = context.world->restore(read_file(arguments.get_path("file")));
    if (!report) fail("{}: {}; nothing was changed", utf8_of(arguments.get_path("file")), report.error().message);
    context.file_entities->note_restored(*report);
    Json::Array misfits;
    for (const auto& [kind, name, message] : report->misfits)
        misfits.emplace_back(Json::Object{{"kind", to_string(kind)}, {"name", name}, {"message", message}});
    Reply reply = loaded_reply(*context.world);
    reply.json.set("misfits", std::move(misfits));
    return reply;
}

}  // namespace

std::vector<Operation> save_operations() {
    const Option file{.name = "file", .type = Type::text, .value_name = "FILE", .required = true};
    return {{.name = "save", .options = {file}, .answer = answer_save, .applies_to_all = true},
            {.name = "restore",
             .options = {file},
             .answer = answer_restore,
             .changes_world = true,
             .applies_to_all = true}};
}

Operation load_operation() {
    return {.name = "load",
            .options = sublevel_choice(),
            .answer = answer_load,
            .changes_world = true,
            .applies_to_all = true};
}

Operation unload_operation() {
    return {.name = "unload",
            .options = sublevel_choice(),
            .answer = answer_unload,
            .changes_world = true,
            .applies_to_all = true};
}

}  // namespace nav::tools
