#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "authoring/text/text.h"
#include "nav/result.h"

namespace nav::detail {

/// Walks the statements of an OBJ: its lines, joined where one ends in a backslash. The arguments must outlive it.
class ObjStatements {
public:
    ObjStatements(std::string_view text, std::string_view source) : all_(text), source_(source), lines_(text, source) {}

    /// Moves to the next statement, or returns false at the end. Throws `Failure` on one that is too long or cut off.
    bool next();

    /// Moves past about `bytes` of statements, and returns a walk over those alone. Returns nothing at the end.
    std::optional<ObjStatements> take_part(std::size_t bytes);

    [[nodiscard]] std::string_view text() const { return statement_; }
    /// The line on which the statement starts, from 1.
    [[nodiscard]] std::size_t line() const { return line_; }
    /// Whether the file stops in this statement, without a line end.
    [[nodiscard]] bool is_unended() const {
        return lines_.text().data() + lines_.text().size() == all_.data() + all_.size();
    }

    /// Throws `Failure` with the statement's file and line.
    [[noreturn]] void refuse(std::string_view cause, ErrorCode code = ErrorCode::invalid_input) const;
    [[noreturn]] void refuse_as_cut() const { refuse("the file ends in the middle of a statement; it may be cut off"); }

private:
    std::string_view joined_lines();

    std::string_view all_;
    std::string_view source_;
    Lines lines_;
    std::size_t line_ = 0;
    std::size_t last_line_ = SIZE_MAX;
    std::string_view statement_;
    std::string joined_;
};

std::size_t count_words(std::string_view text);

}  // namespace nav::detail
