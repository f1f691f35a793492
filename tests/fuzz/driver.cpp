// Runs one target: under libFuzzer in a build with NAV_FUZZ, and otherwise once on each input that is kept for it.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <random>
#include <span>

#include "base/failure.h"
#include "common/failure.h"
#include "fuzz/targets.h"
#include "platform/files.h"
#include "platform/paths.h"

namespace nav::fuzz {
namespace {

Targets all_targets() {
    Targets all;
    for (const Targets& group : {level_targets(), baked_targets(), text_targets()}) {
        all.insert(all.end(), group.begin(), group.end());
    }
    return all;
}

/// Whether the reader accepted the bytes.
bool run_once(const Target& target, std::string_view bytes) {
    // The library and the programs each refuse with an exception of their own.
    const Result<> read = detail::guarded([&] { detail::unwrap(tools::guarded([&] { target.run(bytes); })); });
    require(read || !read.error().message.empty(), "a refusal has a message");
    return static_cast<bool>(read);
}

class ScratchFolder {
public:
    ScratchFolder() { detail::make_folders(path_); }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    /// Two levels down, since a glTF may name buffers in the folder above its own.
    [[nodiscard]] std::filesystem::path inner() const { return path_ / "project" / "levels"; }

private:
    std::filesystem::path path_ =
        std::filesystem::temp_directory_path() / fmt::format("nav-fuzz-{:x}", std::random_device()());
};

}  // namespace

void require(bool holds, std::string_view what) {
    if (holds) return;
    fmt::print(stderr, "broken contract: {}\n", what);
    std::abort();
}

std::filesystem::path scratch_file(std::string_view name, std::string_view bytes) {
    static const ScratchFolder folder;
    std::filesystem::path file = folder.inner() / detail::path_from_utf8(name);
    detail::make_folders(file.parent_path());
    // The library's own writers wait for the disk, which would take most of a run.
    std::ofstream out(file, std::ios::binary);
    require(out.write(bytes.data(), static_cast<std::streamsize>(bytes.size())).flush().good(), "scratch is writable");
    return file;
}

}  // namespace nav::fuzz

#if NAV_FUZZ

namespace {
nav::fuzz::Target chosen;
}

// NOLINTBEGIN(readability-identifier-naming)

/// libFuzzer leaves flags with two dashes to the program.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
    const std::span<char*> words(*argv, *argc);
    const nav::fuzz::Targets all = nav::fuzz::all_targets();
    for (const nav::fuzz::Target& target : all) {
        if (std::ranges::count(words, "--target=" + target.name) > 0) chosen = target;
    }
    if (chosen.run) return 0;
    for (const nav::fuzz::Target& target : all) fmt::print(stderr, "--target={}\n", target.name);
    std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    nav::fuzz::run_once(chosen, {bytes, size});
    return 0;
}

// NOLINTEND(readability-identifier-naming)

#else

/// Usage: fuzz FOLDER, which holds a folder of inputs for each target.
int main(int argc, char** argv) try {
    using namespace nav;
    if (argc != 2) detail::fail_input("usage: fuzz testdata/fuzz");
    const std::filesystem::path root = detail::path_from_utf8(argv[1]);
    const fuzz::Targets all = fuzz::all_targets();
    fuzz::require(detail::list_folder(root).size() == all.size(), "every folder of inputs has a target");
    for (const fuzz::Target& target : all) {
        const std::filesystem::path folder = root / detail::path_from_utf8(target.name);
        bool any_accepted = false;
        for (const std::string& name : detail::list_folder(folder)) {
            fmt::print(stderr, "{}/{}\n", target.name, name);
            const detail::Bytes bytes = detail::read_file(folder / detail::path_from_utf8(name));
            any_accepted |= fuzz::run_once(target, detail::as_text(bytes));
        }
        // Otherwise the fuzzer has nothing good to start from.
        fuzz::require(any_accepted, "each target accepts one of its inputs");
    }
} catch (const std::exception& error) {
    static_cast<void>(std::fputs(error.what(), stderr));
    return 1;
}

#endif
