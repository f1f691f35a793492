#include "navbake/pipeline_options.h"

#include <algorithm>
#include <map>

#include "common/failure.h"
#include "common/input/text.h"

namespace nav::tools {
namespace {

/// The program itself takes most of this much memory.
constexpr std::uint64_t smallest_max_memory = 20'000'000;

void read_shard(std::string_view text, BakeOptions& options) {
    constexpr std::int64_t max_shards = 1'000'000;
    const std::size_t slash = text.find('/');
    const auto index = parse_integer(text.substr(0, slash));
    const auto count = slash == std::string_view::npos ? std::nullopt : parse_integer(text.substr(slash + 1));
    if (!index || !count || *index < 1 || *index > *count || *count > max_shards) {
        fail("--shard: {} is not I/N with I from 1 to N, such as 2/8, and N at most {}", excerpt(text), max_shards);
    }
    options.shard_index = static_cast<std::size_t>(*index - 1);
    options.shard_count = static_cast<std::size_t>(*count);
}

void refuse_conflicts(const Arguments& arguments) {
    using Names = std::vector<std::string_view>;
    const Names all{"inspect", "clean", "check", "watch", "emit-ninja", "scan",
                    "link",    "only",  "shard", "force", "depfile",    "stamp"};
    // Each flag maps to the later flags of `all` that may be given with it.
    const std::map<std::string_view, Names> compatible{{"watch", {"force"}},
                                                       {"scan", {"force", "depfile", "stamp"}},
                                                       {"link", {"depfile", "stamp"}},
                                                       {"only", {"shard", "force", "depfile", "stamp"}},
                                                       {"shard", {"force", "depfile", "stamp"}},
                                                       {"force", {"depfile", "stamp"}},
                                                       {"depfile", {"stamp"}}};
    Names given;
    for (const std::string_view name : all) {
        if (!arguments.has(name)) continue;
        for (const std::string_view earlier : given) {
            if (!compatible.contains(earlier) || std::ranges::count(compatible.at(earlier), name) == 0) {
                fail("--{} and --{} do not go together", earlier, name);
            }
        }
        given.push_back(name);
    }
}

BakeMode mode_of(const Arguments& arguments) {
    if (arguments.flag("check")) return BakeMode::check;
    if (arguments.flag("link")) return BakeMode::publish;
    if (arguments.flag("scan") || arguments.has("emit-ninja")) return BakeMode::scan;
    return arguments.has("only") || arguments.has("shard") ? BakeMode::part : BakeMode::whole;
}

}  // namespace

Options pipeline_options() {
    return {
        {.name = "threads",
         .type = Type::integer,
         .value_name = "N",
         .help = "Changes the speed and never the files (default: 8)",
         .range = {1, 1024}},
        {.name = "max-memory",
         .type = Type::size,
         .help = "Do less at once to stay within this, such as 2GB, and refuse what cannot. Never changes the files"},
        {.name = "force", .help = "Bake even the chunks that are up to date"},
        {.name = "check", .help = "Write nothing, and exit with 1 if DIR is out of date"},
        {.name = "clean", .help = "Remove what navbake wrote in DIR, and bake nothing"},
        {.name = "watch", .help = "Bake again whenever a source is saved"},
        {.name = "only",
         .type = Type::texts,
         .value_name = "SUBLEVEL",
         .help = "Write this sublevel's chunks without publishing them; may be repeated"},
        {.name = "shard",
         .type = Type::text,
         .value_name = "I/N",
         .help = "Write share I, from 1 to N, of the chunks without publishing them"},
        {.name = "scan", .help = "Only measure the level files, once for all the --only and --shard runs that follow"},
        {.name = "link", .help = "Validate and publish the chunks that --only and --shard wrote"},
        {.name = "depfile", .type = Type::text, .value_name = "FILE", .help = "List the sources for Make or Ninja"},
        {.name = "stamp",
         .type = Type::text,
         .value_name = "FILE",
         .help = "Write this file on success, as the target of a build rule"},
        {.name = "emit-ninja",
         .type = Type::text,
         .value_name = "FILE",
         .help = "Write a Ninja file that bakes each sublevel in a process of its own"},
    };
}

BakeOptions read_pipeline_options(const Arguments& arguments) {
    refuse_conflicts(arguments);
    BakeOptions options{.mode = mode_of(arguments), .force = arguments.flag("force")};
    options.threads = static_cast<unsigned>(arguments.find<std::uint64_t>("threads").value_or(options.threads));
    options.max_memory = arguments.find<std::uint64_t>("max-memory");
    if (options.max_memory && *options.max_memory < smallest_max_memory) {
        fail("--max-memory: must be at least {}MB, and needs a unit, as in 500MB or 2GB",
             smallest_max_memory / 1'000'000);
    }
    if (arguments.has("only")) options.only = arguments.get<std::vector<std::string>>("only");
    if (arguments.has("shard")) read_shard(arguments.get<std::string>("shard"), options);
    return options;
}

}  // namespace nav::tools
