// Words from one or a few examples.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "voxspan/execution.hpp"
#include "voxspan/span.hpp"

namespace voxspan {

/// What a word is called: an integer, or text in UTF-8.
using Label = std::variant<std::int64_t, std::string>;

/// Recognises a speaker's words by aligning log-subspace spectra with enrolled examples.
///
/// A recording may be at any level, noisy, trimmed or with silence around the word.
/// Any number of threads may call the const members at once. Copies are cheap and independent.
class Recognizer {
public:
    static constexpr std::size_t min_rate = 8'000;
    static constexpr std::size_t max_rate = 192'000;
    static constexpr double min_seconds = 0.05;       ///< of any recording
    static constexpr double max_seconds = 600.0;      ///< of any recording
    static constexpr double max_word_seconds = 10.0;  ///< of the word or phrase within an example

    /// @param sample_rate  of every signal that it will be given, in Hz
    /// @throws std::invalid_argument unless min_rate <= sample_rate <= max_rate
    explicit Recognizer(std::size_t sample_rate);

    std::size_t sample_rate() const;

    /// The label of each example, in the order of enrolment.
    std::vector<Label> labels() const;

    /// Enrols one example of a word.
    /// @throws std::invalid_argument if the signal is silent, not finite, too short or too long
    void add(Signal signal, const Label& label, const Execution& execution = {});

    /// Enrols several examples: all of them or, if it throws, none.
    /// @throws std::invalid_argument as above, or if there is not one label for each signal
    void add(Span<const Signal> signals, Span<const Label> labels, const Execution& execution = {});

    /// Forgets every example of a word.
    /// @throws std::invalid_argument if it has none
    void remove(const Label& label);

    /// The nearest word for each signal.
    /// @throws std::invalid_argument if nothing is enrolled, or a signal is not finite, too short or too long
    std::vector<Label> predict(Span<const Signal> signals, const Execution& execution = {}) const;

    /// The contents of a .vox file, which docs/vocabulary-format.md describes.
    std::string to_bytes() const;

    /// @throws std::invalid_argument if the bytes are not a vocabulary, are damaged, or come from a later version
    static Recognizer from_bytes(std::string_view bytes, const Execution& execution = {});

    /// Writes a .vox file. A file that is already there stays whole until the new one is complete.
    /// @throws std::filesystem::filesystem_error
    void save(const std::filesystem::path& path) const;

    /// @throws std::filesystem::filesystem_error, or std::invalid_argument as from_bytes does
    static Recognizer load(const std::filesystem::path& path, const Execution& execution = {});

private:
    struct Example;
    struct FrontEnd;
    std::shared_ptr<const FrontEnd> front_end_;
    std::vector<std::shared_ptr<const Example>> examples_;

    const Label& nearest(Signal signal, std::size_t index, const Execution& execution) const;
};

}  // namespace voxspan
