#include "nav/named_options.h"

#include "inspect/archive.h"
#include "support/catch.h"

namespace nav::test {
namespace {

using detail::unwrap;

TEST_CASE("path options of every kind are set by name") {
    const PathOptions options =
        unwrap(apply_path_options({.smooth = 4}, {{"algorithm", "lazy-theta"},
                                                  {"snap", 2.5},
                                                  {"budget", 70.0},
                                                  {"partial", true},
                                                  {"medium", "water"},
                                                  {"abilities", std::vector<std::string>{"swim"}}}));
    CHECK(options.algorithm == Algorithm::lazy_theta);
    CHECK((options.snap == 2.5 && options.budget == 70 && options.partial && options.smooth == 4));
    CHECK(options.traveller == Traveller{.medium = "water", .abilities = {"swim"}});

    CHECK(apply_path_options({}, {{"speed", 1.0}}).error().code == ErrorCode::unknown_name);
    for (const PathOptionValues& bad : std::vector<PathOptionValues>{
             {{"smooth", 65.0}}, {{"smooth", 1.5}}, {{"snap", true}}, {{"sight", "cone"}}, {{"mediums", "air"}}}) {
        CHECK(apply_path_options({}, bad).error().code == ErrorCode::invalid_argument);
    }
}

TEST_CASE("each listed path option takes its default and its choices") {
    for (const PathOptionInfo& option : list_path_options()) {
        CAPTURE(option.name);
        if (option.kind == PathOptionInfo::Kind::band) {
            CHECK(unwrap(apply_path_options({}, {{option.name, AltitudeBand{1, 2}}})).altitude == AltitudeBand{1, 2});
            continue;
        }
        CHECK(option.default_value.has_value() == (option.kind != PathOptionInfo::Kind::number));
        CHECK(apply_path_options({}, {{option.name, option.default_value.value_or(option.largest)}}));
        for (const std::string& choice : option.choices) CHECK(apply_path_options({}, {{option.name, choice}}));
    }
}

TEST_CASE("filter_at gives the filter that a volume forces") {
    const Snapshot day = open_stored({.load_set = "day"});
    CHECK(!filter_at(day, {4, 4, 8}));
    const PathFilter alcove = filter_at(day, {8, 32, 8}).value();
    CHECK(alcove.name == "alcove");
    CHECK((alcove.values == PathOptionValues{{"algorithm", "theta"}, {"hierarchy", "always"}}));
}

}  // namespace
}  // namespace nav::test
