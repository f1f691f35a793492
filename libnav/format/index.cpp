#include "format/index.h"

#include "base/failure.h"
#include "base/message.h"
#include "format/source_files.h"

namespace nav::detail {
namespace {

template <class Named>
std::uint32_t position_named(const std::vector<Named>& all, std::string_view name, std::string_view kind) {
    std::vector<std::string_view> names;
    for (const Named& named : all) {
        if (named.name == name) return static_cast<std::uint32_t>(names.size());
        names.emplace_back(named.name);
    }
    fail(ErrorCode::unknown_name, "the world has no {} {}{}", kind, excerpt(name), did_you_mean(name, names));
}

}  // namespace

Index read_index(const FileSource& source) {
    return decode_index(read_container_file(source, index_file_name), source.describe(index_file_name));
}

std::uint32_t find_agent(const Index& index, std::string_view name) {
    if (name.empty() && index.agents.size() == 1) return 0;
    std::string choices;
    for (std::uint32_t i = 0; i < index.agents.size(); ++i) {
        if (!name.empty() && index.agents[i].name == name) return i;
        choices += fmt::format("{}\"{}\"", i == 0 ? "" : ", ", index.agents[i].name);
    }
    if (name.empty()) fail_argument("the world has several agents; choose one of {}", choices);
    fail(ErrorCode::unknown_name, "the world has no agent \"{}\"; it has {}", name, choices);
}

std::uint32_t find_sublevel(const Index& index, std::string_view name) {
    return position_named(index.sublevels, name, "sublevel");
}

const Filter& find_filter(const Index& index, std::string_view name) {
    return index.filters[position_named(index.filters, name, "filter")];
}

std::uint32_t find_piece(const Index& index, std::string_view name) {
    const auto found = std::ranges::lower_bound(index.pieces, name, {}, &IndexedPiece::name);
    if (found == index.pieces.end() || found->name != name) return position_named(index.pieces, name, "piece");
    return static_cast<std::uint32_t>(found - index.pieces.begin());
}

std::size_t find_link(const Annotations& annotations, std::string_view name) {
    return position_named(annotations.links, name, "link");
}

std::vector<std::string> load_set_members(const Index& index, std::string_view name) {
    std::vector<std::string> members;
    for (const std::uint32_t position : index.load_sets[position_named(index.load_sets, name, "load set")].sublevels) {
        members.push_back(index.sublevels[position].name);
    }
    return members;
}

}  // namespace nav::detail
