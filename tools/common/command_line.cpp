#include "common/command_line.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <stdexcept>

#include "base/version.h"
#include "common/console.h"
#include "common/failure.h"
#include "common/files.h"

namespace nav::tools {
namespace {

using Words = std::vector<std::string>;

constexpr std::size_t help_indent = 28;
constexpr std::size_t help_width = 100;

/// Breaks text to fit help's second column. CLI11 indents the lines.
std::string wrap_help(std::string text) {
    constexpr std::size_t room = help_width - help_indent;
    for (std::size_t start = 0; text.size() - start > room;) {
        const std::size_t space = text.rfind(' ', start + room);
        if (space == std::string::npos || space < start) break;
        text[space] = '\n';
        start = space + 1;
    }
    return text;
}

/// CLI11 only collects the words. `Arguments` judges them, by the same rules as it judges batch requests.
CLI::Option* declare_option(CLI::App& app, const Option& option) {
    const std::string help = wrap_help(option.help + (option.required && !option.positional ? " (required)" : ""));
    std::string names = option.positional ? placeholder(option) : "--" + option.name;
    if (option.letter != 0) names = fmt::format("-{},{}", option.letter, names);
    if (option.type == Type::flag) return app.add_flag(names, help)->disable_flag_override();

    CLI::Option* declared = app.add_option(names, CLI::callback_t{}, help);
    declared->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    declared->option_text(option.positional ? " " : placeholder(option));
    if (option.positional && option.type == Type::texts) declared->expected(1, -1)->allow_extra_args();
    return declared;
}

std::string usage_line(const Command& command, const std::string& invocation) {
    std::string line = "Usage: " + invocation + (command.subcommands.empty() ? "" : " COMMAND");
    for (const Option& option : command.options) {
        if (option.positional) {
            const std::string word = placeholder(option) + (option.type == Type::texts ? "..." : "");
            line += option.required ? fmt::format(" {}", word) : fmt::format(" [{}]", word);
        } else if (option.required) {
            line += fmt::format(" {} {}", spelling(option), placeholder(option));
        }
    }
    return line + " [OPTIONS]";
}

std::string help_text(const CLI::App& app, const Command& command, const std::string& invocation) {
    CLI::Formatter formatter;
    formatter.column_width(help_indent);
    formatter.label("Positionals", "Arguments");
    std::string text = fmt::format("{}\n\n{}\n", command.summary, usage_line(command, invocation));
    Words examples = command.examples;
    if (!command.subcommands.empty()) text += "\nCommands:\n";
    for (const Command& subcommand : command.subcommands) {
        text += fmt::format("  {:{}}{}\n", subcommand.name, help_indent - 2, subcommand.summary);
        if (!subcommand.examples.empty()) examples.push_back(subcommand.examples.front());
    }
    text += formatter.make_positionals(&app) + formatter.make_groups(&app, CLI::AppFormatMode::Normal);
    text += "\nExamples:\n";
    for (const std::string& example : examples) text += fmt::format("  {}\n", example);
    return text + "\nExit code: 0 done or yes, 1 the answer is no, 2 an error.\n";
}

void reject_unknown_options(const Command& command, const Words& extras) {
    for (const std::string& word : extras) {
        if (word == "--" || !word.starts_with("--")) continue;
        Words known;
        for (const Option& option : command.options) {
            if (!option.positional) known.push_back(spelling(option));
        }
        const std::string name = word.substr(0, word.find('='));
        fail("unknown option '{}'{}", name, hint(name, known));
    }
}

Words words_given(const CLI::Option& option) {
    for (const std::string& word : option.results()) {
        // CLI11 takes any next word for the value, so that `--from -1,2,3` works.
        if (!option.get_positional() && word.starts_with("--")) {
            fail("{}: a value must come before '{}'", option.get_name(), word);
        }
    }
    return option.results();
}

Exit run_command(const Command& command, const std::string& invocation, Words words) {
    Words subcommand_names;
    for (const Command& subcommand : command.subcommands) {
        if (!words.empty() && words.front() == subcommand.name) {
            return run_command(subcommand, invocation + ' ' + subcommand.name, Words(words.begin() + 1, words.end()));
        }
        subcommand_names.push_back(subcommand.name);
    }
    if (!command.run && !words.empty() && !words.front().starts_with('-')) {
        fail("unknown command '{}'{}", words.front(), hint(words.front(), subcommand_names));
    }

    CLI::App app;
    app.set_help_flag();
    app.allow_extras();
    std::vector<const CLI::Option*> declared;
    declared.reserve(command.options.size());
    for (const Option& option : command.options) declared.push_back(declare_option(app, option));
    const CLI::Option* help = declare_option(app, {.name = "help", .help = "Show this help", .letter = 'h'});
    const CLI::Option* version =
        declare_option(app, {.name = "version", .help = "Show the release and the format version"});
    const bool bare = words.empty();
    try {
        std::reverse(words.begin(), words.end());
        app.parse(words);
    } catch (const CLI::ParseError& error) {
        fail("{}; see '{} --help'", error.what(), invocation);
    }

    if (help->count() > 0) {
        write_output(help_text(app, command, invocation));
        return Exit::yes;
    }
    if (version->count() > 0) {
        const std::string program = invocation.substr(0, invocation.find(' '));
        print_line("{} {} (format {})", program, detail::release(), detail::format_version);
        return Exit::yes;
    }
    if (!command.run) fail("a command must come first{}", hint("", subcommand_names));
    if (bare) {
        print_note(usage_line(command, invocation));
        fail("no arguments; see '{} --help'", invocation);
    }
    reject_unknown_options(command, app.remaining());
    std::vector<Words> given;
    given.reserve(declared.size());
    for (const CLI::Option* option : declared) given.push_back(words_given(*option));
    for (const std::string& word : app.remaining()) {
        if (word != "--") fail("unexpected argument '{}'; see '{} --help'", word, invocation);
    }
    return command.run(Arguments::from_words(command.options, given));
}

/// It allocates nothing.
void report_lack_of_memory() {
    static_cast<void>(std::fputs("error: out of memory\n", stderr));
}

/// Memory may also run out where no exception can pass: in a destructor, or at the top of a thread.
void exit_on_lack_of_memory() {
    static const std::terminate_handler usual = std::set_terminate([] {
        try {
            if (std::current_exception()) throw;
        } catch (const std::bad_alloc&) {
            report_lack_of_memory();
            std::_Exit(static_cast<int>(Exit::error));
        } catch (...) {
            usual();
        }
        usual();
    });
}

}  // namespace

int run_program(const Command& program, int argc, const char* const* argv) {
    exit_on_lack_of_memory();
    spare_capped_address_space();
    try {
        const Exit exit = run_command(program, program.name, Words(argv + std::min(argc, 1), argv + argc));
        flush_output();
        return static_cast<int>(exit);
    } catch (const std::bad_alloc&) {
        report_lack_of_memory();
    } catch (const std::length_error&) {
        report_lack_of_memory();
    } catch (const std::exception& error) {
        print_error(error.what());
    }
    return static_cast<int>(Exit::error);
}

}  // namespace nav::tools
