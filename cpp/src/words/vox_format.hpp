// The .vox format, which docs/vocabulary-format.md describes. It stores audio, so features are free to change.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "voxspan/recognizer.hpp"

namespace voxspan {

/// One enrolled recording. Single precision holds 24-bit audio exactly, and the exponent lets it be at any level.
struct Take {
    std::optional<Label> label;  ///< nothing for a counter-example
    std::int32_t exponent = 0;
    std::vector<float> mantissas;

    static Take from_signal(Signal x, std::optional<Label> label);
    /// mantissas * 2^exponent
    std::vector<double> samples() const;
};

struct Vocabulary {
    std::size_t sample_rate = 0;
    std::vector<Take> takes;
    Sensitivities sensitivities;
};

/// Enough of a file's start for check_vocabulary_header.
constexpr std::size_t vocabulary_header_size = 12;

/// @throws std::invalid_argument unless the bytes start as a vocabulary of a version that can be read
void check_vocabulary_header(std::string_view bytes);

/// @throws std::invalid_argument beyond Recognizer::max_examples or Recognizer::max_bytes
void check_vocabulary_size(std::size_t examples, std::uintmax_t bytes);

std::string encode_vocabulary(std::size_t sample_rate, const std::vector<const Take*>& takes,
                              const Sensitivities& sensitivities);

/// @throws std::invalid_argument if the bytes are not a vocabulary, are damaged, or come from a later version
Vocabulary decode_vocabulary(std::string_view bytes);

}  // namespace voxspan
