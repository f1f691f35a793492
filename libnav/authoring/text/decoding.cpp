#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <vector>

#include "authoring/text/text.h"
#include "base/failure.h"
#include "base/utf8.h"
#include "platform/files.h"
#include "platform/paths.h"

namespace nav::detail {
namespace {

using namespace std::string_view_literals;

/// Converts bytes to UTF-8. Returns nothing if they are not valid in the encoding.
std::optional<std::string> to_utf8(std::string_view bytes, const char* encoding) {
    auto* const converter = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        if (errno == ENOMEM) throw std::bad_alloc();
        fail(ErrorCode::io, "this system's iconv cannot convert {} text", encoding);
    }
    const std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> closer(converter, iconv_close);
    std::string text;
    text.reserve(bytes.size() / 2);
    std::vector<char> block(std::min<std::size_t>(3 * bytes.size(), 1 << 18));
    char* input = const_cast<char*>(bytes.data());
    for (std::size_t left = bytes.size(); left > 0;) {
        char* output = block.data();
        std::size_t room = block.size();
        if (iconv(converter, &input, &left, &output, &room) == SIZE_MAX && errno != E2BIG) return std::nullopt;
        text.append(block.data(), output);
    }
    return text;
}

struct TextEncoding {
    std::string_view byte_order_mark;
    const char* name = "UTF-8";
};

TextEncoding encoding_of(std::string_view bytes) {
    for (const TextEncoding encoding : {TextEncoding{"\xEF\xBB\xBF", "UTF-8"},
                                        {"\xFF\xFE\0\0"sv, "UTF-32LE"},
                                        {"\0\0\xFE\xFF"sv, "UTF-32BE"},
                                        {"\xFF\xFE", "UTF-16LE"},
                                        {"\xFE\xFF", "UTF-16BE"}}) {
        if (bytes.starts_with(encoding.byte_order_mark)) return encoding;
    }
    // UTF-16 without a byte-order mark shows in the zero byte that goes with each ASCII character.
    if (bytes.size() >= 4 && bytes.size() % 2 == 0) {
        const auto zero = [&](std::size_t i) { return bytes[i] == 0; };
        if (zero(0) == zero(2) && zero(1) == zero(3) && zero(0) != zero(1))
            return {{}, zero(0) ? "UTF-16BE" : "UTF-16LE"};
    }
    return {};
}

/// Returns the UTF-8 of the bytes from 0x80 up. The five that Windows-1252 leaves undefined are read as Latin-1.
std::array<std::string, 128> windows_1252_characters() {
    std::array<std::string, 128> characters;
    for (std::size_t i = 0; i < characters.size(); ++i) {
        const std::string byte(1, static_cast<char>(0x80 + i));
        // `valid_utf8` cannot fail, so a system without the encoding gets the replacement character.
        const auto converted = guarded([&] { return to_utf8(byte, "CP1252").value_or(*to_utf8(byte, "ISO-8859-1")); });
        characters[i] = converted ? *converted : "\xEF\xBF\xBD";
    }
    return characters;
}

}  // namespace

void refuse_lfs_pointer(std::string_view bytes, std::string_view source) {
    if (bytes.starts_with("version https://git-lfs.github.com/spec/")) {
        fail_input("{}: this is a Git LFS pointer, not the file itself; run 'git lfs pull'", source);
    }
}

std::string_view decode_text(std::string_view bytes, std::string_view source, std::string& storage) {
    const TextEncoding encoding = encoding_of(bytes);
    std::string_view text = bytes.substr(encoding.byte_order_mark.size());
    if (const std::string_view name = encoding.name; name != "UTF-8") {
        std::optional<std::string> utf8 = to_utf8(text, encoding.name);
        if (!utf8) fail_input("{}: the {} text is damaged or cut off", source, name.substr(0, 6));
        storage = *std::move(utf8);
        text = storage;
    }
    refuse_lfs_pointer(text, source);
    if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
        Lines lines(text.substr(0, zero + 1));
        while (lines.next()) continue;
        fail_input("{}:{}: there is a zero byte, so this is not text, or it is damaged", source, lines.number());
    }
    return text;
}

std::string decode_text(std::string bytes, std::string_view source) {
    std::string storage;
    const std::size_t size = decode_text(bytes, source, storage).size();
    if (!storage.empty()) return storage;
    bytes.erase(0, bytes.size() - size);
    return bytes;
}

std::string read_text(const std::filesystem::path& file, std::size_t most_bytes) {
    const std::string source = utf8_of(file);
    const auto check_size = [&](std::uint64_t size) {
        if (size > most_bytes)
            fail(ErrorCode::limit_exceeded, "{}: the file is larger than the limit of {} MiB", source,
                 most_bytes >> 20);
    };
    const std::uint64_t size = stamp_of(file).bytes;
    check_size(size);
    std::string bytes;
    bytes.reserve(size);
    // A pipe has no size, and may have no end.
    read_blocks(file, std::size_t{64} << 10, [&](ByteView block) {
        check_size(bytes.size() + block.size());
        bytes += as_text(block);
    });
    return decode_text(std::move(bytes), source);
}

}  // namespace nav::detail

namespace nav::text {

Result<std::string> decode(std::string_view bytes, std::string_view source) {
    std::string storage;
    return detail::guarded([&] { return valid_utf8(detail::decode_text(bytes, source, storage)); });
}

Result<std::string> read_file(const std::filesystem::path& file) {
    return detail::guarded([&] { return valid_utf8(detail::read_text(file)); });
}

std::string valid_utf8(std::string_view name) {
    std::string valid;
    valid.reserve(name.size());
    while (!name.empty()) {
        // The GNU C library's iconv cannot find the stray bytes, since it passes sequences beyond U+10FFFF as UTF-8.
        const std::size_t size = detail::first_sequence(name).size;
        if (size == 0) {
            static const std::array characters = detail::windows_1252_characters();
            valid += characters[static_cast<unsigned char>(name.front()) - 0x80];
        }
        valid += name.substr(0, size);
        name.remove_prefix(std::max<std::size_t>(size, 1));
    }
    return valid;
}

}  // namespace nav::text
