#include "common/arguments/command_line.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <stdexcept>

#include "common/failure.h"
#include "common/output/console.h"
#include "common/platform/files.h"
#include "nav/version.h"

namespace nav::tools {
namespace {

using Words = std::vector<std::string>;

/// Breaks an option's help into lines, which CLI11 does itself only from release 2.5 on, at 65 columns.
std::string wrap_help(std::string text) {
    constexpr std::size_t room = 64;
    for (std::size_t start = 0; text.size() - start > room;) {
        const std::size_t space = text.rfind(' ', start + room);
        if (space == std::string::npos || space < start) break;
        text[space] = '\n';
        start = space + 1;
    }
    return text;
}

/// CLI11 only collects the words. `Arguments` judges them, by the same rules as it judges batch requests.
void declare_option(CLI::App& app, const Option& option) {
    const std::string help = wrap_help(option.help + (option.required && !option.positional ? " (required)" : ""));
    const std::string names = (option.letter != 0 ? fmt::format("-{},", option.letter) : "") + spelling(option);
    if (option.type == Type::flag) {
        app.add_flag(names, help)->disable_flag_override();
        return;
    }
    CLI::Option* declared = app.add_option(names, CLI::callback_t{}, help)->required(option.required);
    declared->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    declared->option_text(option.positional ? " " : placeholder(option));
    if (option.positional && option.type == Type::texts) declared->expected(1, -1)->allow_extra_args();
}

/// The command that the user named, with its parser and the words that invoke it.
struct ChosenCommand {
    const Command* command = nullptr;
    const CLI::App* parser = nullptr;
    std::string invocation;
};

/// Declares a command to CLI11. The options of a subcommand are declared only once the user names it, to start faster.
void choose_command(CLI::App& app, const Command& command, ChosenCommand& chosen) {
    chosen = {&command, &app, chosen.invocation.empty() ? command.name : chosen.invocation + ' ' + command.name};
    // CLI11's own message for an unknown word suggests nothing, so such words are collected and refused afterwards.
    app.allow_extras();
    // On Windows, CLI11 would take a path such as /levels/a.obj for an option.
    app.allow_windows_style_options(false);
    for (const Option& option : command.options) declare_option(app, option);
    app.set_help_flag("-h,--help", "Show this help");
    app.set_version_flag("--version", std::string(), "Show the release and the format version");
    if (!command.subcommands.empty()) app.require_subcommand(1);
    for (const Command& subcommand : command.subcommands) {
        CLI::App* parser = app.add_subcommand(subcommand.name, subcommand.summary)->group("Commands");
        parser->preparse_callback(
            [parser, &subcommand, &chosen](std::size_t) { choose_command(*parser, subcommand, chosen); });
    }
}

/// The examples are not CLI11's footer, because its later releases would break their lines.
void print_help(const CLI::App& app, const Command& command) {
    write_output(fmt::format("{}\n\nExamples:\n", trimmed(app.help())));
    for (const std::string& example : command.examples) print_line("  {}", example);
    for (const Command& subcommand : command.subcommands) {
        if (!subcommand.examples.empty()) print_line("  {}", subcommand.examples.front());
    }
    write_output("\nExit code: 0 done or yes, 1 the answer is no, 2 an error.\n");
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

Arguments read_arguments(const ChosenCommand& chosen, const Words& extras) {
    reject_unknown_options(*chosen.command, extras);
    std::vector<Words> given;
    for (const Option& option : chosen.command->options) {
        given.push_back(words_given(*chosen.parser->get_option(spelling(option))));
    }
    for (const std::string& word : extras) {
        if (word != "--") fail("unexpected argument '{}'; see '{} --help'", word, chosen.invocation);
    }
    return Arguments::from_words(chosen.command->options, given);
}

Exit run_command(const Command& program, const Words& words) {
    Words names;
    for (const Command& subcommand : program.subcommands) names.push_back(subcommand.name);
    const bool lacks_command = !program.run && (words.empty() || std::ranges::count(names, words.front()) == 0);
    if (lacks_command && !words.empty() && !words.front().starts_with('-')) {
        fail("unknown command '{}'{}", words.front(), hint(words.front(), names));
    }

    CLI::App app(program.summary, program.name);
    ChosenCommand chosen;
    choose_command(app, program, chosen);
    try {
        app.parse(Words(words.rbegin(), words.rend()));
    } catch (const CLI::CallForHelp&) {
        print_help(app, *chosen.command);
        return Exit::yes;
    } catch (const CLI::CallForVersion&) {
        print_line("{} {} (format {})", program.name, library_version().release, library_version().file_format);
        return Exit::yes;
    } catch (const CLI::RequiredError&) {  // NOLINT(bugprone-empty-catch)
        // What is missing is reported below, after any misspelt option, which is the likelier cause.
    } catch (const CLI::ParseError& error) {
        fail("{}; see '{} --help'", error.what(), chosen.invocation);
    }
    if (lacks_command) fail("a command must come first{}", hint("", names));
    if (words.size() == (program.run ? 0U : 1U)) {
        std::string usage(trimmed(CLI::Formatter().make_usage(chosen.parser, chosen.invocation)));
        for (const Option& option : chosen.command->options) {
            if (option.required && !option.positional) usage += ' ' + spelling(option) + ' ' + placeholder(option);
        }
        print_note(usage);
        fail("no arguments; see '{} --help'", chosen.invocation);
    }
    return chosen.command->run(read_arguments(chosen, app.remaining(true)));
}

/// Reports the failure without allocating.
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
        const Exit exit = run_command(program, start_program(argc, argv));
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
