#pragma once

#include <string>
#include <vector>

#include "entities/helpers.h"
#include "nav/needs.h"
#include "support/catch.h"
#include "support/files.h"

// An error from the library throws, and so fails the test with its message.

namespace nav::test {

using EventLog = std::vector<std::string>;

/// Reads a file "needs.toml" with this text.
Result<NeedSet> read_needs(std::string_view text, const NeedTypes& types = {});
/// Returns the text of a need "n" that always weighs 1, with one method of these inline tables and a long `retry`.
std::string one_method(std::string_view actions, std::string_view requirements = "");

/// The sublevel `west` spans 0,0,0 to 16,8,16, with a wall at x = 8 that is open above z = 12. `east` goes on to x =
/// 32, and has the two baked chargers, 1 and 2. Agents have radius 0.5.
struct NeedsFixture {
    static constexpr double step = 0.25;

    explicit NeedsFixture(std::string_view text, const NeedTypes& types = {}, const NeedOptions& options = {});

    AgentId spawn(const Vec3& at = {2, 4, 2});
    EntityId put(const std::string& kind, const Vec3& at, const std::string& sublevel = "");
    void remove(EntityId id);
    void move(EntityId id, const Vec3& to);

    void tick(int count = 1);
    /// Ticks until `event_log` has this line once more. Returns false if it never does.
    bool run_until(const std::string& line);

    [[nodiscard]] const NeedsView& view(AgentId agent) const { return *runner->agent(agent); }
    [[nodiscard]] Vec3 position(AgentId agent) const { return crowd.agent(agent)->position; }
    /// The entity must exist.
    [[nodiscard]] Entity entity(EntityId id) const;
    [[nodiscard]] std::vector<Entity> all(const std::string& kind) const;
    [[nodiscard]] std::size_t count_logged(const std::string& line) const;

    World world;
    Crowd crowd;
    NeedSet needs;
    std::optional<NeedRunner> runner;
    /// Every event, as "need outcome", "need.method outcome" or "need.method.action outcome".
    EventLog event_log;
    /// The reason of the last event that had one.
    std::string reason;
};

}  // namespace nav::test
