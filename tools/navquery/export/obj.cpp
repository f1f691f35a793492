#include <fmt/format.h>

#include <set>

#include "common/output/escape.h"
#include "navquery/export/formats.h"

namespace nav::tools {
namespace {

/// Turns names into OBJ words, and numbers those that would otherwise be the same.
class ObjNames {
public:
    std::string take(std::string_view name) {
        std::string word = obj_word(name);
        for (int copy = 2; !taken_.insert(word).second; ++copy) word = fmt::format("{}.{}", obj_word(name), copy);
        return word;
    }

private:
    std::set<std::string> taken_;
};

std::vector<std::string> material_words(const Model& model) {
    ObjNames names;
    std::vector<std::string> words;
    words.reserve(model.materials.size());
    for (const Material& material : model.materials) words.push_back(names.take(material.name));
    return words;
}

/// Writes one object's elements, each after those of its vertices that are new.
class ObjElements {
public:
    ObjElements(std::string& text, std::size_t& vertex_count) : text_(text), vertex_count_(vertex_count) {}

    template <std::size_t Count>
    void add(char keyword, const std::array<Vec3, Count>& points) {
        std::string line(1, keyword);
        for (const Vec3& point : points) {
            const auto [entry, is_new] = numbers_.try_emplace({point.x, point.y, point.z}, vertex_count_ + 1);
            if (is_new) {
                ++vertex_count_;
                text_ += fmt::format("v {} {} {}\n", point.x, point.y, point.z);
            }
            line += fmt::format(" {}", entry->second);
        }
        text_ += line + '\n';
    }

private:
    std::string& text_;
    std::size_t& vertex_count_;
    std::map<std::array<double, 3>, std::size_t> numbers_;
};

}  // namespace

std::string obj_word(std::string_view name) {
    std::string word = printable(name);
    std::ranges::replace_if(
        word, [](char c) { return c == ' ' || c == '#' || c == '\\'; }, '_');
    return word;
}

std::string obj_file(const Model& model, std::string_view library) {
    const std::vector<std::string> materials = material_words(model);
    std::string text = fmt::format("mtllib {}\n", library);
    std::size_t vertex_count = 0;
    ObjNames names;
    for (const ModelObject& object : model.objects) {
        text += fmt::format("o {}\n", names.take(object.name));
        ObjElements elements(text, vertex_count);
        for (const auto& [material, shapes] : object.parts) {
            text += fmt::format("usemtl {}\n", materials[material]);
            for (const Quad& quad : shapes.quads) elements.add('f', quad);
            for (const auto& [a, b, c] : shapes.triangles) elements.add('f', std::array{a, b, c});
            for (const Segment& segment : shapes.segments) elements.add('l', segment);
        }
    }
    return text;
}

std::string mtl_file(const Model& model) {
    const std::vector<std::string> words = material_words(model);
    std::string text;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const auto [red, green, blue] = model.materials[i].linear_colour();
        text += fmt::format("newmtl {}\nKd {:.4f} {:.4f} {:.4f}\nd {}\n", words[i], red, green, blue,
                            model.materials[i].opacity);
    }
    return text;
}

}  // namespace nav::tools
