#include "handles.h"
#include "nav/file_source.h"
#include "values.h"

namespace nav::c {
namespace {

constexpr LibnavOpenOptions default_open_options{.load_all = true, .collision = true};

OpenOptions open_options_of(const LibnavOpenOptions* options) {
    const LibnavOpenOptions given = options_of(options, default_open_options);
    OpenOptions open{.load_set = text_of(given.load_set),
                     .collision = given.collision,
                     .collision_cache = given.collision_cache,
                     .agents = texts_of(given.agents, given.agent_count, "agents")};
    if (!given.load_all && open.load_set.empty()) open.sublevels.emplace();
    return open;
}

class CallbackFile final : public ReadableFile {
public:
    CallbackFile(const LibnavFileSource& callbacks, void* file, std::uint64_t size)
        : callbacks_(callbacks), file_(file), size_(size) {}
    CallbackFile(const CallbackFile&) = delete;
    CallbackFile& operator=(const CallbackFile&) = delete;
    ~CallbackFile() override { callbacks_.close(callbacks_.user, file_); }

    [[nodiscard]] std::uint64_t size() const override { return size_; }

    Result<> read(std::uint64_t offset, std::span<std::byte> into) const override {
        if (callbacks_.read(callbacks_.user, file_, offset, into.data(), into.size()) == NAV_OK) return {};
        return Error{"the game could not read it", ErrorCode::io};
    }

private:
    LibnavFileSource callbacks_;
    void* file_;
    std::uint64_t size_;
};

class CallbackSource final : public FileSource {
public:
    explicit CallbackSource(const LibnavFileSource& callbacks) : callbacks_(callbacks) {}
    CallbackSource(const CallbackSource&) = delete;
    CallbackSource& operator=(const CallbackSource&) = delete;
    ~CallbackSource() override {
        if (callbacks_.release != nullptr) callbacks_.release(callbacks_.user);
    }

    [[nodiscard]] Result<std::unique_ptr<ReadableFile>> open(std::string_view name) const override {
        void* file = nullptr;
        std::uint64_t size = 0;
        const LibnavResult result = callbacks_.open(callbacks_.user, std::string(name).c_str(), &file, &size);
        if (result == NAV_FILE_MISSING) return Error{"the game has no such file", ErrorCode::file_missing};
        if (result != NAV_OK) return Error{"the game could not open it", ErrorCode::io};
        return {std::make_unique<CallbackFile>(callbacks_, file, size)};
    }

private:
    LibnavFileSource callbacks_;
};

std::shared_ptr<WorldObject> changeable(LibnavWorld world) {
    auto object = object_of<WorldObject>(world);
    object->refuse_inside_edit();
    return object;
}

}  // namespace
}  // namespace nav::c

using namespace nav::c;

LibnavResult nav_default_open_options(LibnavOpenOptions* options) {
    return give_defaults(__func__, options, default_open_options);
}

LibnavResult nav_world_open(const char* folder, const LibnavOpenOptions* options, LibnavWorld* world) {
    return guarded(__func__, [&] {
        LibnavWorld& made = required(world, "world");
        made = make_handle<WorldObject>(
            unwrap(nav::World::open(path_of(&required(folder, "folder")), open_options_of(options))));
    });
}

LibnavResult nav_world_open_source(const LibnavFileSource* source, const LibnavOpenOptions* options,
                                   LibnavWorld* world) {
    return guarded(__func__, [&] {
        const LibnavFileSource given = options_of(&required(source, "source"), {});
        const auto files = std::make_shared<CallbackSource>(given);
        if (given.open == nullptr || given.read == nullptr || given.close == nullptr)
            refuse(NAV_INVALID_ARGUMENT, "a source needs 'open', 'read' and 'close'");
        LibnavWorld& made = required(world, "world");
        made = make_handle<WorldObject>(unwrap(nav::World::open_source(files, open_options_of(options))));
    });
}

LibnavResult nav_world_load(LibnavWorld world, const char* const* sublevels, size_t count) {
    return guarded(__func__, [&] { unwrap(changeable(world)->world.load(texts_of(sublevels, count, "sublevels"))); });
}

LibnavResult nav_world_unload(LibnavWorld world, const char* const* sublevels, size_t count) {
    return guarded(__func__, [&] { unwrap(changeable(world)->world.unload(texts_of(sublevels, count, "sublevels"))); });
}

LibnavResult nav_world_load_chunk(LibnavWorld world, const void* chunk, size_t chunk_size, const void* collision,
                                  size_t collision_size) {
    return guarded(__func__, [&] {
        unwrap(changeable(world)->world.load_chunk(bytes_of(chunk, chunk_size, "chunk"),
                                                   bytes_of(collision, collision_size, "collision")));
    });
}

LibnavResult nav_world_revision(LibnavWorld world, uint64_t* revision) {
    return guarded(
        __func__, [&] { required(revision, "revision") = object_of<WorldObject>(world)->world.snapshot().revision(); });
}

LibnavResult nav_world_save(LibnavWorld world, LibnavBytes* saved) {
    return guarded(__func__, [&] {
        LibnavBytes& made = required(saved, "saved");
        made = make_handle<BytesObject>(unwrap(changeable(world)->world.save()));
    });
}

LibnavResult nav_world_restore(LibnavWorld world, const void* saved, size_t size, size_t* misfits) {
    return guarded(__func__, [&] {
        const nav::RestoreReport report = unwrap(changeable(world)->world.restore(bytes_of(saved, size, "saved")));
        if (misfits != nullptr) *misfits = report.misfits.size();
    });
}
