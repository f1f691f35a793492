#pragma once

#include <functional>
#include <string>
#include <vector>

#include "common/json/json.h"
#include "format/index.h"
#include "support/files.h"
#include "support/program.h"

namespace nav::test {

/// A baked world in a temporary folder, to run the programs on.
struct BakedFolder {
    /// Runs a command line, split at spaces, in the folder that holds the world `baked`.
    [[nodiscard]] Outcome run(std::string_view command_line, std::string_view input = {}) const;
    /// The same with `--json`. Throws unless the exit code is as expected and the output is one JSON value.
    [[nodiscard]] tools::Json json(const std::string& command_line, int exit_code = 0) const;
    [[nodiscard]] std::string read(const std::string& file) const;
    /// Changes what the world's index says, without a bake.
    void edit_index(const std::function<void(detail::Index&)>& edit) const;

    TempDir folder;
};

/// The sublevel `west` spans 0,0,0 to 32,16,16. It has a floor at y = 2.6, a wall at x = 16 with a hole above y = 9 and
/// z = 9, and a sealed room around 26,9,6. The sublevel `east` is empty, and goes on to x = 48.
struct BakedRooms : BakedFolder {
    /// The first agent has radius 0.5, and each further one half that of the one before.
    explicit BakedRooms(const std::vector<std::string>& agents = {"drone"}, const std::string& west = "west");
};

/// Cubes of side 10 along x: `a`, the variants `open` and `closed`, `c` and `d`; and `attic` on top of `a`. `closed`
/// has a wall, "Gate" in gate.obj, at x = 15. The load set `day` is the row with `open`, and `night` with `closed`.
struct BakedStreet : BakedFolder {
    BakedStreet();
};

// The member at a path such as "runs/0/found". Each throws when it is missing or of another type.
tools::Json member_at(const tools::Json& json, std::string_view path);
double number_at(const tools::Json& json, std::string_view path);
std::string text_at(const tools::Json& json, std::string_view path);
tools::Json::Array array_at(const tools::Json& json, std::string_view path);

inline bool mentions(const std::string& text, std::string_view part) {
    return text.find(part) != std::string::npos;
}

std::vector<std::string> split_at(std::string_view text, char separator);

/// ASCII text in UTF-16 or UTF-32, with a byte-order mark.
std::string widened(std::string_view text, std::size_t unit_bytes, bool big_endian);

}  // namespace nav::test
