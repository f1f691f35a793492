#pragma once

#include <string>
#include <string_view>

#include "authoring/text/text.h"

namespace nav::detail {

/// Walks the statements of an OBJ: its lines, joined where one ends in a backslash. The arguments must outlive it.
class ObjStatements {
public:
    ObjStatements(std::string_view text, std::string_view source) : all_(text), source_(source), lines_(text, source) {}

    /// Moves to the next statement, or returns false at the end. Throws `Failure` on one that is too long or cut off.
    bool next();

    [[nodiscard]] std::string_view text() const { return statement_; }
    /// Where the statement starts, from 1.
    [[nodiscard]] std::size_t line() const { return line_; }
    /// Whether the file stops in this statement, without a line end.
    [[nodiscard]] bool is_unended() const {
        return lines_.text().data() + lines_.text().size() == all_.data() + all_.size();
    }

    /// Throws `Failure` with the statement's file and line.
    [[noreturn]] void refuse(std::string_view cause) const;
    [[noreturn]] void refuse_as_cut() const { refuse("the file ends in the middle of a statement; it may be cut off"); }

private:
    std::string_view joined_lines();

    std::string_view all_;
    std::string_view source_;
    Lines lines_;
    std::size_t line_ = 0;
    std::string_view statement_;
    std::string joined_;
};

}  // namespace nav::detail
