#include "authoring/import/gltf/meshopt.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "base/failure.h"
#include "base/message.h"

namespace nav::detail {
namespace {

using Octets = std::span<const unsigned char>;

[[noreturn]] void refuse_damaged_meshopt() {
    fail_input("its meshopt data is damaged");
}

/// Version 1 of the attribute stream, which meshoptimizer releases before 0.23 cannot read. The format is in
/// appendix A of the KHR_meshopt_compression specification.
class AttributeStream {
public:
    static constexpr unsigned char header = 0xA1;

    AttributeStream(Octets packed, std::size_t stride) : stride_(stride), deltas_(stride) {
        const std::size_t tail = stride + stride / 4;
        const std::size_t padded_tail = std::max<std::size_t>(tail, 24);
        if (packed.size() <= padded_tail) refuse_damaged_meshopt();
        rest_ = packed.subspan(1, packed.size() - 1 - padded_tail);
        previous_.resize(stride / 4);
        std::memcpy(previous_.data(), packed.last(tail).data(), stride);
        channel_modes_ = packed.last(stride / 4);
    }

    void decode(std::span<std::byte> elements) {
        const std::size_t most = std::min(8192 / stride_ / group_size * group_size, largest_block);
        while (!elements.empty()) {
            const std::size_t count = std::min(elements.size() / stride_, most);
            const Octets controls = take(stride_ / 4);
            for (std::size_t byte = 0; byte < stride_; ++byte)
                read_column(two_bits(controls, byte), count, deltas_[byte]);
            for (std::size_t element = 0; element < count; ++element) {
                for (std::size_t channel = 0; channel < previous_.size(); ++channel) advance(channel, element);
                std::memcpy(elements.data(), previous_.data(), stride_);
                elements = elements.subspan(stride_);
            }
        }
        if (!rest_.empty()) refuse_damaged_meshopt();
    }

private:
    static constexpr std::size_t group_size = 16;
    static constexpr std::size_t largest_block = 256;
    /// The deltas of one byte of each element in a block.
    using Column = std::array<unsigned char, largest_block>;

    static unsigned two_bits(Octets packed, std::size_t index) { return packed[index / 4] >> (index % 4 * 2) & 3U; }

    Octets take(std::size_t count) {
        if (count > rest_.size()) refuse_damaged_meshopt();
        const Octets taken = rest_.first(count);
        rest_ = rest_.subspan(count);
        return taken;
    }

    void read_column(unsigned control, std::size_t count, Column& column) {
        constexpr unsigned all_zero = 2;
        constexpr unsigned literal = 3;
        constexpr std::array<unsigned, 5> widths{0, 1, 2, 4, 8};
        column.fill(0);
        if (control == literal) std::ranges::copy(take(count), column.begin());
        if (control == literal || control == all_zero) return;
        const std::size_t groups = (count + group_size - 1) / group_size;
        const Octets modes = take((groups + 3) / 4);
        for (std::size_t group = 0; group < groups; ++group) {
            read_group(widths[control + two_bits(modes, group)],
                       std::span(column).subspan(group * group_size, group_size));
        }
    }

    void read_group(unsigned width, std::span<unsigned char> group) {
        if (width == 0) return;
        const Octets bits = take(width * group_size / 8);
        const unsigned escape = (1U << width) - 1;
        for (unsigned i = 0; i < group_size; ++i) {
            const unsigned offset = i * width % 8;
            const unsigned value = bits[i * width / 8] >> (width == 1 ? offset : 8 - width - offset) & escape;
            group[i] = value == escape && width < 8 ? take(1).front() : static_cast<unsigned char>(value);
        }
    }

    void advance(std::size_t channel, std::size_t element) {
        std::uint32_t delta = 0;
        for (unsigned byte = 0; byte < 4; ++byte)
            delta |= std::uint32_t{deltas_[4 * channel + byte][element]} << 8 * byte;
        const int mode = channel_modes_[channel];
        std::uint32_t& value = previous_[channel];
        if (mode % 16 == 2) {
            value ^= std::rotr(delta, mode / 16);
            return;
        }
        if (mode > 1) refuse_damaged_meshopt();
        const unsigned lane_bits = mode == 0 ? 8 : 16;
        const std::uint32_t lane = (1U << lane_bits) - 1;
        std::uint32_t sum = 0;
        for (unsigned shift = 0; shift < 32; shift += lane_bits) {
            const std::uint32_t zigzag = delta >> shift & lane;
            const std::uint32_t step = zigzag % 2 == 0 ? zigzag / 2 : ~(zigzag / 2);
            sum |= (((value >> shift) + step) & lane) << shift;
        }
        value = sum;
    }

    std::size_t stride_;
    Octets rest_;
    Octets channel_modes_;
    std::vector<std::uint32_t> previous_;
    std::vector<Column> deltas_;
};

// The library's filters for unit vectors and quaternions round differently from one release and processor to the next,
// as the specification allows. These two follow its appendix B, and give the same integers everywhere.

template <class Integer>
using Quadruple = std::array<Integer, 4>;

template <class Integer>
Integer nearest_integer(float value) {
    // Damaged data may give any value, or none.
    return std::abs(value) <= 1e9F ? static_cast<Integer>(static_cast<std::int32_t>(std::nearbyint(value))) : Integer{};
}

template <class Integer>
Quadruple<Integer> unfolded_octahedron(const Quadruple<Integer>& stored) {
    auto x = static_cast<float>(stored[0]);
    auto y = static_cast<float>(stored[1]);
    const float z = static_cast<float>(stored[2]) - (std::abs(x) + std::abs(y));
    if (z < 0) {
        x += x < 0 ? -z : z;
        y += y < 0 ? -z : z;
    }
    const float scale = std::numeric_limits<Integer>::max() / std::sqrt(x * x + (y * y + z * z));
    return {nearest_integer<Integer>(x * scale), nearest_integer<Integer>(y * scale),
            nearest_integer<Integer>(z * scale), stored[3]};
}

/// The last integer holds the range of the other three, and in its two lowest bits the place of the one left out.
Quadruple<std::int16_t> completed_quaternion(const Quadruple<std::int16_t>& stored) {
    const float scale = 1 / std::sqrt(2.F) / static_cast<float>(stored[3] | 3);
    std::array<float, 4> parts{};
    for (std::size_t i = 0; i < 3; ++i) parts[i + 1] = static_cast<float>(stored[i]) * scale;
    parts[0] = std::sqrt(std::max(0.F, 1 - (parts[1] * parts[1] + (parts[2] * parts[2] + parts[3] * parts[3]))));
    Quadruple<std::int16_t> whole{};
    for (int i = 0; i < 4; ++i) whole[(stored[3] + i) & 3] = nearest_integer<std::int16_t>(parts[i] * 32767);
    return whole;
}

template <class Element>
void filter_elements(std::span<std::byte> bytes, Element (*filter)(const Element&)) {
    for (Element element{}; !bytes.empty(); bytes = bytes.subspan(sizeof element)) {
        std::memcpy(element.data(), bytes.data(), sizeof element);
        element = filter(element);
        std::memcpy(bytes.data(), element.data(), sizeof element);
    }
}

/// Refuses the layouts on which meshoptimizer would fail an assertion.
bool is_valid_layout(const MeshoptLayout& layout) {
    const auto& [count, stride, mode, filter] = layout;
    if (mode == "TRIANGLES" || mode == "INDICES") {
        return (stride == 2 || stride == 4) && filter == "NONE" && (mode == "INDICES" || count % 3 == 0);
    }
    if (mode != "ATTRIBUTES" || stride == 0 || stride % 4 != 0 || stride > 256) return false;
    if (filter == "OCTAHEDRAL") return stride <= 8;
    if (filter == "QUATERNION") return stride == 8;
    return filter == "NONE" || filter == "EXPONENTIAL";
}

}  // namespace

Bytes decode_meshopt(ByteView packed, const MeshoptLayout& layout) {
    static_assert(std::endian::native == std::endian::little, "glTF data is copied as it is stored");
    const auto& [count, stride, mode, filter] = layout;
    if (count == 0 || !is_valid_layout(layout)) {
        fail_input("meshopt mode {} with filter {} cannot give {} elements of {} bytes", excerpt(mode), excerpt(filter),
                   count, stride);
    }
    constexpr std::size_t best_possible_ratio = 1024;
    if (count * stride > packed.size() * best_possible_ratio) refuse_damaged_meshopt();

    const Octets source(reinterpret_cast<const unsigned char*>(packed.data()), packed.size());
    Bytes bytes(count * stride);
    int status = 0;
    if (mode == "TRIANGLES") {
        status = meshopt_decodeIndexBuffer(bytes.data(), count, stride, source.data(), source.size());
    } else if (mode == "INDICES") {
        status = meshopt_decodeIndexSequence(bytes.data(), count, stride, source.data(), source.size());
    } else if (source.front() == AttributeStream::header) {
        AttributeStream(source, stride).decode(bytes);
    } else {
        status = meshopt_decodeVertexBuffer(bytes.data(), count, stride, source.data(), source.size());
    }
    if (status != 0) refuse_damaged_meshopt();

    if (filter == "OCTAHEDRAL" && stride == 4) filter_elements(bytes, unfolded_octahedron<std::int8_t>);
    if (filter == "OCTAHEDRAL" && stride == 8) filter_elements(bytes, unfolded_octahedron<std::int16_t>);
    if (filter == "QUATERNION") filter_elements(bytes, completed_quaternion);
    if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(bytes.data(), count, stride);
    return bytes;
}

}  // namespace nav::detail
