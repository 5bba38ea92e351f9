#include "words/vox_format.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "platform/checksum.hpp"
#include "platform/require.hpp"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are copied to and from the file as they are");

namespace voxspan {
namespace {

constexpr std::string_view magic{"VOXSPAN\0", 8};
constexpr std::uint32_t format_version = 1;
constexpr const char* damaged = "the vocabulary is damaged: ";

enum class LabelKind : std::uint8_t { integer, text, none };

template <class Number>
void write(std::string& bytes, Number value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

/// A count, then that many items.
template <class Container>
void write_sequence(std::string& bytes, const Container& items) {
    write(bytes, std::uint32_t(items.size()));
    bytes.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof items[0]);
}

std::string_view consume(std::string_view& bytes, std::size_t size) {
    require(size <= bytes.size(), damaged, "it ends too early");
    const std::string_view part = bytes.substr(0, size);
    bytes.remove_prefix(size);
    return part;
}

template <class Number>
Number read(std::string_view& bytes) {
    Number value;
    std::memcpy(&value, consume(bytes, sizeof value).data(), sizeof value);
    return value;
}

template <class Container>
Container read_sequence(std::string_view& bytes) {
    const std::size_t count = read<std::uint32_t>(bytes);
    const std::string_view part = consume(bytes, count * sizeof(typename Container::value_type));
    Container items(count, 0);
    std::copy(part.begin(), part.end(), reinterpret_cast<char*>(items.data()));
    return items;
}

void write_label(std::string& bytes, const std::optional<Label>& label) {
    if (!label) {
        write(bytes, LabelKind::none);
    } else if (const auto* text = std::get_if<std::string>(&*label)) {
        write(bytes, LabelKind::text);
        write_sequence(bytes, *text);
    } else {
        write(bytes, LabelKind::integer);
        write(bytes, std::get<std::int64_t>(*label));
    }
}

std::optional<Label> read_label(std::string_view& bytes) {
    const auto kind = read<LabelKind>(bytes);
    if (kind == LabelKind::none) return {};
    if (kind == LabelKind::integer) return read<std::int64_t>(bytes);
    require(kind == LabelKind::text, damaged, "a label is neither an integer nor text");
    return read_sequence<std::string>(bytes);
}

}  // namespace

Take Take::from_signal(Signal x, std::optional<Label> label) {
    double peak = 1e-300;
    for (const double sample : x) peak = std::max(peak, std::abs(sample));
    Take take{std::move(label), std::ilogb(peak), std::vector<float>(x.size())};
    const double scale = std::ldexp(1.0, -take.exponent);
    std::transform(x.begin(), x.end(), take.mantissas.begin(), [=](double sample) { return float(sample * scale); });
    return take;
}

std::vector<double> Take::samples() const {
    std::vector<double> x(mantissas.size());
    const double scale = std::ldexp(1.0, exponent);
    std::transform(mantissas.begin(), mantissas.end(), x.begin(), [=](float mantissa) { return mantissa * scale; });
    return x;
}

void check_vocabulary_header(std::string_view bytes) {
    require(bytes.substr(0, magic.size()) == magic, "it is not a voxspan vocabulary, or its first bytes are damaged");
    bytes.remove_prefix(magic.size());
    const auto version = read<std::uint32_t>(bytes);
    require(version > 0, damaged, "its format version is 0");
    require(version <= format_version, "the vocabulary has format version ", version,
            ", from a later version of voxspan; this one reads up to version ", format_version);
}

void check_vocabulary_size(std::size_t examples, std::uintmax_t bytes) {
    require(examples <= Recognizer::max_examples, "a vocabulary holds at most ", Recognizer::max_examples,
            " examples, not ", examples);
    require(bytes <= Recognizer::max_bytes, "a vocabulary holds at most ", Recognizer::max_bytes >> 20,
            " MiB of audio and labels, not ", (bytes >> 20) + 1);
}

std::string encode_vocabulary(std::size_t sample_rate, const std::vector<const Take*>& takes,
                              const Sensitivities& sensitivities) {
    std::string bytes(magic);
    write(bytes, format_version);
    write(bytes, std::uint32_t(sample_rate));
    write(bytes, std::uint32_t(takes.size()));
    for (const Take* take : takes) {
        write_label(bytes, take->label);
        write(bytes, take->exponent);
        write_sequence(bytes, take->mantissas);
    }
    write(bytes, sensitivities.overall);
    write(bytes, std::uint32_t(sensitivities.by_word.size()));
    for (const auto& [label, value] : sensitivities.by_word) {
        write_label(bytes, label);
        write(bytes, value);
    }
    write(bytes, checksum(bytes));
    check_vocabulary_size(takes.size(), bytes.size());  // what could not be opened must not replace what can
    return bytes;
}

Vocabulary decode_vocabulary(std::string_view bytes) {
    check_vocabulary_header(bytes);
    check_vocabulary_size(0, bytes.size());
    std::string_view body = consume(bytes, bytes.size() - sizeof(std::uint32_t));
    require(checksum(body) == read<std::uint32_t>(bytes), damaged, "it was cut short or changed, by its checksum");
    consume(body, vocabulary_header_size);

    Vocabulary vocabulary;
    vocabulary.sample_rate = read<std::uint32_t>(body);
    for (auto left = read<std::uint32_t>(body); left > 0; --left) {
        check_vocabulary_size(vocabulary.takes.size() + 1, 0);
        vocabulary.takes.push_back(
            {read_label(body), read<std::int32_t>(body), read_sequence<std::vector<float>>(body)});
    }
    vocabulary.sensitivities.overall = read<double>(body);
    for (auto left = read<std::uint32_t>(body); left > 0; --left) {
        const std::optional<Label> label = read_label(body);
        require(label.has_value(), damaged, "a sensitivity belongs to no word");
        vocabulary.sensitivities.by_word[*label] = read<double>(body);
    }
    require(body.empty(), damaged, "bytes follow its end");
    return vocabulary;
}

}  // namespace voxspan
