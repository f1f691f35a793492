#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <future>
#include <map>
#include <mutex>

#include "common/entities/entity_file.h"
#include "common/failure.h"
#include "common/input/text.h"
#include "common/output/console.h"
#include "common/output/format.h"
#include "common/world/world_options.h"
#include "nav/flow_field.h"
#include "navquery/batch/input_lines.h"
#include "navquery/batch/mesh_files.h"
#include "navquery/batch/request.h"

namespace nav::tools {
namespace {

/// Threads take turns to read a request. Whichever completes the next reply due writes it, so no reply waits for input.
class Batch {
public:
    explicit Batch(const std::vector<Operation>& operations) : operations_(operations) {}

    void serve(QueryContext& context) {
        try {
            while (answer_next(context)) {
            }
        } catch (...) {
            const std::scoped_lock lock(output_);
            ended_ = true;
            reply_written_.notify_all();
            throw;
        }
    }

    [[nodiscard]] Exit conclude() const {
        if (errors_ == 0) return Exit::yes;
        // Errors are printed only at the end. A parent that never reads standard error would otherwise block the batch.
        print_error(
            fmt::format("standard input: {} failed, first on {}", format_count(errors_, "request"), first_error_));
        return Exit::error;
    }

private:
    struct Answer {
        std::string line;
        std::string error;
    };

    bool answer_next(QueryContext& context) {
        std::unique_lock reading(input_);
        input_ended_ = input_ended_ || ended_ || !lines_.next();
        if (input_ended_) return false;
        const std::size_t number = lines_.number();
        Answer answer;
        try {
            const std::string line = lines_.text();
            if (!trimmed(line).empty()) {
                const Json request = Json::parse(line);
                const Operation& operation = find_operation(operations_, request);
                if (runs_alone(operation, request)) {
                    std::unique_lock lock(output_);
                    reply_written_.wait(lock, [&] { return ended_ || due_ == number; });
                } else {
                    reading.unlock();
                }
                answer.line = answer_request(operations_, operation, context, request).dump() + '\n';
            }
        } catch (const Failure& failure) {
            answer.error = fmt::format("line {}: {}", number, failure.what());
            answer.line = Json(Json::Object{{"status", "error"}, {"message", answer.error}}).dump() + '\n';
        }
        deliver(number, std::move(answer));
        return true;
    }

    void deliver(std::size_t number, Answer answer) {
        const std::scoped_lock lock(output_);
        waiting_.emplace(number, std::move(answer));
        for (auto next = waiting_.extract(due_); next; next = waiting_.extract(++due_)) {
            if (!next.mapped().error.empty() && errors_++ == 0) first_error_ = next.mapped().error;
            write_output(next.mapped().line);
        }
        flush_output();
        reply_written_.notify_all();
    }

    const std::vector<Operation>& operations_;
    /// Set when a thread fails, so that the others stop.
    std::atomic<bool> ended_ = false;

    std::mutex input_;
    InputLines lines_{stdin, "standard input"};
    bool input_ended_ = false;

    std::mutex output_;
    std::condition_variable reply_written_;
    /// The answers that are not yet due, by line number.
    std::map<std::size_t, Answer> waiting_;
    std::size_t due_ = 1;
    std::uint64_t errors_ = 0;
    std::string first_error_;
};

/// Splits `--agent` at its commas, unless the bake has one agent of that whole name.
WorldSource with_listed_agents(WorldSource source) {
    std::string& given = source.options.agent;
    if (given.find(',') == std::string::npos) return source;
    if (std::ranges::count(unwrap(read_contents(*folder_source(source.folder))).agents, given, &AgentProfile::name) > 0)
        return source;
    const Option list{.name = "agent", .type = Type::names};
    source.options.agents =
        Arguments::from_words({list}, {{std::exchange(given, {})}}).get<std::vector<std::string>>(list.name);
    return source;
}

Exit run_batch(const std::vector<Operation>& operations, const Arguments& arguments) {
    const QueryContext shared = open_context(with_listed_agents(read_world_options(arguments)), arguments, true);
    const MeshReader read_mesh = cached_mesh_reader(*shared.world);
    const auto threads = static_cast<unsigned>(arguments.find<std::uint64_t>("threads").value_or(1));
    Batch batch(operations);
    const auto serve = [&] {
        QueryContext context{.world = shared.world,
                             .source = shared.source,
                             .flow_fields = shared.flow_fields,
                             .file_entities = shared.file_entities,
                             .json_output = true,
                             .in_batch = true,
                             .read_mesh = read_mesh};
        batch.serve(context);
    };
    std::vector<std::future<void>> others;
    others.reserve(threads);
    try {
        while (others.size() + 1 < threads) others.push_back(std::async(std::launch::async, serve));
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
        // The system gives no more threads. Replies never depend on their number, so the batch goes on with fewer.
    }
    serve();
    for (std::future<void>& other : others) other.get();
    return batch.conclude();
}

}  // namespace

Snapshot QueryContext::snapshot() const {
    const Snapshot first = world->snapshot();
    if (source.options.agent.empty() && first.agents().size() > 1)
        fail("the world has several agents; give 'agent', which is one of {}", join(first.agents()));
    return unwrap(first.for_agent(source.options.agent));
}

QueryContext open_context(const Arguments& arguments, bool json_output) {
    return open_context(read_world_options(arguments), arguments, json_output);
}

QueryContext open_context(const WorldSource& source, const Arguments& arguments, bool json_output) {
    QueryContext context{.world = std::make_shared<World>(unwrap(World::open(source.folder, source.options))),
                         .source = source,
                         .flow_fields = std::make_shared<FlowCache>(),
                         .json_output = json_output};
    context.file_entities = std::make_shared<ExtraEntities>(
        unwrap(ExtraEntities::add(*context.world, context.source.options, read_entities_option(arguments))));
    context.source.options.agent = context.world->snapshot().agent().name;
    context.source.options.agents.clear();
    return context;
}

Command batch_command(std::vector<Operation> operations) {
    return {
        .name = "batch",
        .summary = "Answers one JSON request for each line of standard input.",
        .options = world_options("The agent to use, or several with commas between them, for requests to choose from") +
                   Options{entities_option(),
                           {.name = "threads",
                            .type = Type::integer,
                            .help = "Changes the speed and never the replies (default: 1)",
                            .range = {1, 256}},
                           {.name = "json", .help = "Changes nothing: replies are always JSON"}},
        .examples = {"navquery batch baked --agent drone < requests.jsonl > replies.jsonl",
                     R"(echo '{"op": "path", "from": [0, 9, 0], "to": [9, 9, 9]}' | navquery batch baked --agent tug)"},
        .run = [operations = std::move(operations)](const Arguments& arguments) {
            return run_batch(operations, arguments);
        }};
}

}  // namespace nav::tools
