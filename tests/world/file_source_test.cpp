#include "nav/file_source.h"

#include <atomic>
#include <cstring>
#include <future>

#include "base/failure.h"
#include "nav/contents.h"
#include "nav/entities.h"
#include "nav/spatial.h"
#include "support/catch.h"
#include "support/files.h"
#include "support/levels.h"
#include "support/worlds.h"

namespace nav::test {
namespace {

using detail::unwrap;

/// Has variants, links, modifiers, filters, load sets and entities.
std::filesystem::path archived_folder() {
    return source_dir() / "testdata/compat/format-1/world";
}

/// A game's archive, which shares no code with the folder's source.
class Archive final : public FileSource {
public:
    [[nodiscard]] Result<std::unique_ptr<ReadableFile>> open(std::string_view name) const override {
        const auto found = files.find(std::string(name));
        if (found == files.end()) return Error{"not in the archive", ErrorCode::file_missing};
        return {std::make_unique<Member>(*this, found->second, name.ends_with(".navcollision"))};
    }
    [[nodiscard]] std::string describe(std::string_view name) const override { return "pak/" + std::string(name); }

    std::map<std::string, std::string> files = folder_contents(archived_folder());
    std::atomic<bool> ejected = false;
    mutable std::atomic<std::size_t> collision_bytes_read = 0;
    mutable std::atomic<int> open_files = 0;

private:
    class Member final : public ReadableFile {
    public:
        Member(const Archive& archive, std::string_view bytes, bool is_collision)
            : archive_(archive), bytes_(bytes), is_collision_(is_collision) {
            ++archive_.open_files;
        }
        Member(const Member&) = delete;
        Member& operator=(const Member&) = delete;
        ~Member() override { --archive_.open_files; }

        [[nodiscard]] std::uint64_t size() const override { return bytes_.size(); }
        Result<> read(std::uint64_t offset, std::span<std::byte> into) const override {
            if (archive_.ejected) return Error{"the disc was ejected"};
            if (offset + into.size() > bytes_.size()) throw std::out_of_range("a read beyond the file");
            std::memcpy(into.data(), bytes_.data() + offset, into.size());
            if (is_collision_) archive_.collision_bytes_read += into.size();
            return {};
        }

    private:
        const Archive& archive_;
        std::string_view bytes_;
        bool is_collision_;
    };
};

const OpenOptions by_day{.agent = "drone", .load_set = "day"};

void check_same_answers(const Snapshot& archived, const Snapshot& plain) {
    CHECK(archived.sublevels() == plain.sublevels());
    CHECK(std::ranges::equal(list_entities(archived), list_entities(plain), [](auto* a, auto* b) { return *a == *b; }));
    Query query;
    // The goals are in the open, under water, beyond a link, on a floor and in a high-cost area.
    for (const Vec3& goal : {Vec3{104, 12, 8}, {108, 40, 8}, {4, -36, 4}, {10, 10, 1.7}, {38, 12, 8}}) {
        for (const auto& abilities : {std::vector<std::string>{}, {"swim", "small"}}) {
            PathOptions options = unwrap(archived.filter("plain"));
            options.traveller.abilities = abilities;
            const Path ours = unwrap(query.find_path(archived, {4, 4, 8}, goal, options));
            const Path theirs = unwrap(query.find_path(plain, {4, 4, 8}, goal, options));
            CHECK(ours.status == theirs.status);
            CHECK((ours.points == theirs.points && ours.transitions == theirs.transitions));
            CHECK((ours.cost == theirs.cost && !ours.snap_unchecked));
        }
    }
}

TEST_CASE("a world from an archive equals the folder's, also as it streams") {
    World archived = unwrap(World::open_source(std::make_shared<Archive>(), by_day));
    World plain = unwrap(World::open(archived_folder(), by_day));
    check_same_answers(archived.snapshot(), plain.snapshot());
    CHECK(list_entities(archived.snapshot()).size() == 5);
    CHECK(unwrap(Query().find_path(archived.snapshot(), {4, 4, 8}, {108, 40, 8})).status == PathStatus::unreachable);
    CHECK(unwrap(Query().find_path(archived.snapshot(), {8, 32, 8}, {4, 4, 8})).forced_filter == "alcove");

    CHECK(archived.load({"gate-shut"}).error().code == ErrorCode::incompatible);
    for (World* world : {&archived, &plain}) {
        unwrap(world->unload(unwrap(world->load_set("day"))));
        unwrap(world->load(unwrap(world->load_set("night"))));
    }
    check_same_answers(archived.snapshot(), plain.snapshot());
}

TEST_CASE("collision triangles come from an archive a page at a time, on any thread", "[threads]") {
    auto archive = std::make_shared<Archive>();
    const std::weak_ptr<Archive> watched = archive;
    std::optional<Snapshot> world = unwrap(World::open_source(archive, {"drone", {{"yard"}}})).snapshot();
    const std::size_t table_bytes = archive->collision_bytes_read;
    const auto file = std::ranges::find_if(archive->files, [](const auto& entry) {
        return entry.first.starts_with("yard-drone") && entry.first.ends_with(".navcollision");
    });
    CHECK(table_bytes < file->second.size() / 2);
    CHECK(archive->open_files == 1);

    // The snapshot alone keeps the source alive.
    archive.reset();
    const auto hits = [&] { return unwrap(raycast(*world, {99, 81, 120}, {99, 81, 90}, Sight::ray)).point.z; };
    std::future<double> other = std::async(std::launch::async, hits);
    CHECK(hits() == Approx(100.5).margin(1));
    CHECK(other.get() == hits());
    CHECK(watched.lock()->collision_bytes_read > table_bytes);
    world.reset();
    CHECK(watched.expired());
}

TEST_CASE("an archive's faults have a code and name the file") {
    const auto archive = std::make_shared<Archive>();
    const auto error = [&] { return World::open_source(archive, by_day).error(); };
    const auto erase = [&](std::string_view ending) {
        std::erase_if(archive->files, [&](const auto& entry) { return entry.first.ends_with(ending); });
    };
    SECTION("a page that cannot be read fails its query, and only while the fault lasts") {
        const Snapshot world = unwrap(World::open_source(archive, by_day)).snapshot();
        archive->ejected = true;
        CHECK(project(world, {10, 10, 1.7}).error().code == ErrorCode::io);
        CHECK(error().message == "pak/world.navindex: the disc was ejected");
        archive->ejected = false;
        CHECK(unwrap(project(world, {10, 10, 1.7})).status == PathStatus::found);
    }
    SECTION("collision files are optional") {
        erase(".navcollision");
        const Snapshot world = unwrap(World::open_source(archive, by_day)).snapshot();
        CHECK(raycast(world, {10, 10, 8}, {10, 10, 0}, Sight::ray).error().code == ErrorCode::needs_collision);
    }
    SECTION("chunks and the index are not") {
        erase(GENERATE(".navchunk", ".navindex"));
        CHECK(error().code == ErrorCode::file_missing);
        CHECK(error().message.starts_with("pak/"));
    }
    SECTION("a file that is cut off is damaged") {
        const std::string ending = GENERATE(".navchunk", ".navcollision", ".navindex");
        const std::size_t kept = GENERATE(0, 10, 40);
        for (auto& [name, bytes] : archive->files) {
            if (name.ends_with(ending)) bytes.resize(kept);
        }
        CHECK(error().code == ErrorCode::damaged);
    }
    SECTION("a later format is told from damage") {
        archive->files["world.navindex"][8] = 100;
        CHECK(error().code == ErrorCode::newer_format);
    }
    CHECK(archive->open_files == 0);
    CHECK(World::open_source(nullptr).error().code == ErrorCode::invalid_argument);
}

TEST_CASE("a bake's contents are listed by name, without loading it") {
    const WorldContents contents = unwrap(read_contents(Archive()));
    using Names = std::vector<std::string>;
    CHECK(contents.agents.at(1).name == "tug");
    CHECK(contents.sublevels.at(1).conflicts == Names{"gate-shut"});
    CHECK(contents.sublevels.at(2).conflicts == Names{"gate-open"});
    CHECK(contents.load_sets.at(1).sublevels == Names{"gate-shut", "hall", "yard"});
    CHECK(std::ranges::count(contents.filters, "alcove") == 1);
    CHECK(contents.checks.at(1).agents == Names{"drone", "tug"});
    CHECK(contents.entities.size() == 5);
    CHECK(contents.frame.z_up);
    CHECK(contents_of(unwrap(World::open(archived_folder(), by_day)).snapshot()).sublevels.size() == 6);
}

TEST_CASE("a traveller's names that mean nothing in a world are warned of") {
    const Snapshot world = unwrap(World::open(archived_folder(), by_day)).snapshot();
    CHECK(unknown_name_warnings({.mediums = {"water"}, .abilities = {"swim"}}, world).empty());
    CHECK(unknown_name_warnings({.abilities = {"swmi"}, .exclude_areas = {"fog"}}, world).size() == 2);
}

TEST_CASE("failures of a world have codes to branch on") {
    CHECK(World::open(archived_folder() / "nothing").error().code == ErrorCode::file_missing);
    CHECK(World::open(archived_folder()).error().code == ErrorCode::invalid_argument);
    CHECK(World::open(archived_folder(), {.agent = "dron"}).error().code == ErrorCode::unknown_name);
    World world = unwrap(World::open(archived_folder(), by_day));
    CHECK(world.edit([](Edit& edit) { edit.unblock(7); }).error().code == ErrorCode::unknown_name);
    CHECK(world.edit([](Edit& edit) { edit.block(Obstacle::sphere({}, -1)); }).error().code ==
          ErrorCode::invalid_argument);
    CHECK(to_string(ErrorCode::cancelled) == "cancelled");
}

}  // namespace
}  // namespace nav::test
