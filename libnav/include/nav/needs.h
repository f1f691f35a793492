#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "nav/agents.h"
#include "nav/world.h"

// Utility AI for the agents of a crowd; link `nav::agents`. An agent pursues the need with the highest weight by one of
// its methods, each a sequence of actions. docs/needs.md describes the file and the rules. Times are in seconds. Needs,
// methods and actions are numbered from 0 in the file's order.

namespace nav {

namespace detail {
class UtilityAgent;
struct NeedRules;
}  // namespace detail

enum class NeedOutcome : std::uint8_t { untried, running, succeeded, failed, cancelled };

/// Returns the enumerator's own name.
std::string_view to_string(NeedOutcome outcome);

/// The names and the range of a need, with which a game can label its `NeedState`.
struct Need {
    struct Method {
        std::string name{};
        /// The `type` of each action.
        std::vector<std::string> actions{};
    };

    std::string name{};
    double min = 0;
    double max = 100;
    std::vector<Method> methods{};
};

/// One need of one agent. The outcomes are those of its current or last pursuit.
struct NeedState {
    struct Method {
        NeedOutcome outcome = NeedOutcome::untried;
        std::vector<NeedOutcome> actions{};
    };

    double level = 0;
    /// The need's utility, from 0 to 1, which its curve gives for the level.
    double weight = 0;
    /// After a failure, the time until the need may be pursued again.
    double retry_in = 0;
    NeedOutcome outcome = NeedOutcome::untried;
    std::vector<Method> methods{};
};

struct NeedsView {
    std::vector<NeedState> needs{};
    /// The running need, method and action. Between ticks, all three are set or none is.
    std::optional<std::size_t> need{};
    std::optional<std::size_t> method{};
    std::optional<std::size_t> action{};
    /// The action has done its work, and waits for its requirements.
    bool held_back = false;
    /// The entity that the method has found, or 0.
    EntityId item = 0;
    /// The entity that the agent carries, which is out of the world until it is dropped.
    std::optional<Entity> carried{};
};

/// A need, one of its methods or one of their actions has started (`running`) or ended.
struct NeedEvent {
    AgentId agent = 0;
    std::size_t need = 0;
    /// The method is unset in an event of the need itself.
    std::optional<std::size_t> method{};
    /// The action is unset in an event of a need or a method.
    std::optional<std::size_t> action{};
    NeedOutcome outcome = NeedOutcome::running;
    /// The method's item at the time, or 0.
    EntityId item = 0;
    /// The cause of a failure or a cancellation, in words for people.
    std::string reason{};
};

/// What custom actions, requirements and iterators act on. It is valid only during the call that is given it.
class NeedContext {
public:
    [[nodiscard]] AgentId agent() const;
    [[nodiscard]] World& world() const;
    /// The world as it is now, for the agent's profile.
    [[nodiscard]] Snapshot snapshot() const;
    [[nodiscard]] Crowd& crowd() const;
    [[nodiscard]] const NeedsView& state() const;
    /// Returns the time since the action's last tick, or 0 in its first.
    [[nodiscard]] double seconds() const;

    /// Returns a number in [0, 1) from the agent's own seeded sequence.
    double random();
    /// Makes an entity the method's item, and reserves it if the action has `in_use` or `keep_in_use`. Returns false
    /// if the entity is gone or another agent has it.
    bool choose(EntityId item);
    /// Records a reason for the action's events, and returns `NeedOutcome::failed` for `tick` to return.
    NeedOutcome fail(std::string reason);

private:
    friend class detail::UtilityAgent;
    explicit NeedContext(detail::UtilityAgent& owner) : owner_(&owner) {}

    detail::UtilityAgent* owner_;
};

/// One run of an action by one agent, so its members are that agent's state.
class NeedAction {
public:
    virtual ~NeedAction() = default;

    /// The runner calls this each tick until it returns something other than `running`. Only `succeeded` is a success.
    virtual NeedOutcome tick(NeedContext& context) = 0;
    /// The runner calls this once if it ends the action early. The agent may have left the crowd by then.
    virtual void cancel(NeedContext& /*context*/) {}
    /// An action that keeps something between ticks gives it here for `NeedRunner::save`. Restoring makes the action
    /// anew, and passes that to `restore_progress`.
    [[nodiscard]] virtual Properties save_progress() const { return {}; }
    virtual void restore_progress(const Properties& /*progress*/) {}
};

using NeedRequirement = std::function<bool(const NeedContext&)>;
/// Returns the numbers of the methods to try, in order. Repeats and numbers out of range are skipped.
using MethodIterator = std::function<std::vector<std::size_t>(NeedContext&, const Need&)>;

/// The game's own types, by the name that a file gives as `type`. Each function is given the other keys of that table
/// when the file is read, and its error is reported with the line. An action's is called again for each run. None of
/// them, and nothing that they make, may throw.
struct NeedTypes {
    template <class Made>
    using Makers = std::map<std::string, std::function<Result<Made>(const Properties&)>, std::less<>>;

    Makers<std::unique_ptr<NeedAction>> actions{};
    Makers<NeedRequirement> requirements{};
    Makers<MethodIterator> iterators{};
};

/// The needs of one file. It never changes, is cheap to copy, and serves any number of agents and runners.
class NeedSet {
public:
    /// It is an error for a custom type to have the name of a built-in one.
    static Result<NeedSet> read(const std::filesystem::path& file, const NeedTypes& types = {});

    [[nodiscard]] std::span<const Need> needs() const;

private:
    friend class NeedRunner;
    explicit NeedSet(std::shared_ptr<const detail::NeedRules> rules) : rules_(std::move(rules)) {}

    std::shared_ptr<const detail::NeedRules> rules_;
};

/// Describes the tables, keys, defaults and built-in types of a needs file as JSON, for an editor. `NeedSet::read`
/// checks files by the same schema. docs/needs.md lists the fields; later releases may add fields, keys and types.
std::string needs_schema_json();

/// Succeeds if the file can be read and is TOML, so that an editor can open it even if `NeedSet::read` refuses it.
Result<> check_needs_syntax(const std::filesystem::path& file);

struct NeedOptions {
    std::uint64_t seed = 0;
    /// The nodes that the searches for entities of one tick may expand together; at least 1. Other agents wait in turn.
    std::uint64_t work_per_tick = 20'000;
    /// An agent's `Entity::holder` is its id plus this. Set it to keep apart from other holders in the same world.
    std::uint64_t holder_base = 0;
};

/// Gives agents of a crowd their needs, and starts and stops their journeys. The game still ticks the crowd and
/// completes its transitions. It is for one thread at a time, and gives the same results for the same calls.
///
/// Calls with an unknown agent change nothing, and return false, null or an error. So do `add`, `remove`, `interrupt`
/// and `tick` when a custom type calls them.
class NeedRunner {
public:
    /// `world` and `crowd` must outlive it, and not be moved.
    static Result<NeedRunner> create(World& world, Crowd& crowd, const NeedOptions& options = {});
    NeedRunner(NeedRunner&& other) noexcept;
    NeedRunner& operator=(NeedRunner&& other) noexcept;
    NeedRunner(const NeedRunner&) = delete;
    NeedRunner& operator=(const NeedRunner&) = delete;
    /// Removes every agent.
    ~NeedRunner();

    /// Gives needs to an agent of the crowd that has none yet. Its searches and journeys use `options`.
    Result<> add(AgentId agent, const NeedSet& needs, const PathOptions& options = {});
    /// Interrupts the agent, drops what it carries and forgets it. The next tick does so for one that left the crowd.
    bool remove(AgentId agent);
    /// Cancels the agent's running method, if any. The next tick chooses afresh.
    bool interrupt(AgentId agent);
    /// The level is clamped to the need's range.
    Result<> set_level(AgentId agent, std::string_view need, double level);

    /// Advances every agent; call it before `Crowd::tick`. It fails if `seconds` is negative or not finite.
    Result<> tick(double seconds);

    /// Returns the whole state of the runner, with its options, as bytes with a version and a checksum. `sets` must
    /// have the needs of every agent.
    [[nodiscard]] Result<std::vector<std::byte>> save(std::span<const NeedSet> sets) const;
    /// Replaces all agents with the saved ones, and leaves the world and the crowd alone, so restore those first.
    /// `sets` are those that were saved with, in the same order. Their files may have changed, but not the number of
    /// their needs, methods and actions. A failure changes nothing.
    Result<> restore(std::span<const std::byte> saved, std::span<const NeedSet> sets);

    /// The pointer is valid until the agent is removed.
    [[nodiscard]] const NeedsView* agent(AgentId agent) const;
    /// Returns the last tick's events, preceded by those that calls such as `interrupt` caused since the tick before.
    /// The span is valid until the next tick.
    [[nodiscard]] std::span<const NeedEvent> events() const;

private:
    struct Impl;
    explicit NeedRunner(std::unique_ptr<Impl> impl);

    std::unique_ptr<Impl> impl_;
};

}  // namespace nav
