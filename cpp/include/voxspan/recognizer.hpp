// Words from one or a few examples.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "voxspan/execution.hpp"
#include "voxspan/matrix.hpp"
#include "voxspan/span.hpp"

namespace voxspan {

/// What a word is called: an integer, or text in UTF-8.
using Label = std::variant<std::int64_t, std::string>;

/// What was heard.
struct Match {
    struct Alternative {
        Label label;
        double confidence;
    };

    std::optional<Label> label;  ///< nothing if it was no enrolled word
    double confidence = 0.0;     ///< from 0 to 1: that the nearest word was said, and not one that was never enrolled
    double start = 0.0;          ///< of the sound that was matched, in seconds
    double end = 0.0;
    std::vector<Alternative> runners_up;  ///< the nearest words other than `label`, nearest first
};

/// How readily words are accepted, from 0 (never) to 1 (always): a word's confidence must exceed 1 - sensitivity.
struct Sensitivities {
    double overall = 0.5;
    std::map<Label, double> by_word;

    double of(const Label& label) const {
        const auto own = by_word.find(label);
        return own == by_word.end() ? overall : own->second;
    }
};

/// A reason to record an example again.
struct Advice {
    enum class Kind {
        clipped,
        cut_off,    ///< the recording starts or ends in the middle of the word
        too_short,  ///< the word lasts under 0.15 s
        unlike,     ///< it would not be recognised from the word's other examples
        alike,      ///< it would be taken for the word `other` if its own were not enrolled
        contains,  ///< part of it sounds like the word `other`, which a spotter may report before it has heard the rest
        steady,    ///< nothing in it stands out from noise or hum, so `recognize` would never accept it
    };

    Kind kind;
    std::size_t example;  ///< its place in the order of enrolment
    Label label;
    std::optional<Label> other;
};

struct Example;
struct Word;
class FrontEnd;

/// Recognises words by aligning log-subspace spectra and a learned embedding with enrolled examples.
///
/// A recording may be at any level, noisy, trimmed or with silence around the word.
/// Any number of threads may call the const members at once. Copies are cheap and independent.
class VOXSPAN_API Recognizer {
public:
    static constexpr std::size_t min_rate = 8'000;
    static constexpr std::size_t max_rate = 192'000;
    static constexpr double min_seconds = 0.05;       ///< of any recording
    static constexpr double max_seconds = 600.0;      ///< of any recording
    static constexpr double max_word_seconds = 10.0;  ///< of the word or phrase within an example
    static constexpr std::size_t max_examples = 10'000;
    static constexpr std::size_t max_bytes = std::size_t{1} << 30;  ///< of a .vox file, which takes 4 a sample

    /// @param sample_rate  of every signal that it will be given, in Hz
    /// @throws std::invalid_argument unless min_rate <= sample_rate <= max_rate
    explicit Recognizer(std::size_t sample_rate);

    std::size_t sample_rate() const;

    /// The label of each example, in the order of enrolment; nothing for a counter-example.
    std::vector<std::optional<Label>> labels() const;

    /// Whether any example is of a word.
    bool has_words() const;

    /// Enrols one example of a word or, with no label, a counter-example: a sound that must not be taken for a word.
    /// @throws std::invalid_argument if the signal is silent, not finite, too short or too long, the label is not
    ///         UTF-8, or the vocabulary is full
    void add(Signal signal, const std::optional<Label>& label, const Execution& execution = {});

    /// Replaces the vocabulary, keeping only the overall sensitivity. If it throws, nothing changes.
    /// @throws std::invalid_argument as above, or if there is not one label for each signal
    void fit(Span<const Signal> signals, Span<const Label> labels, const Execution& execution = {});

    /// Forgets every example of a word or, with no label, every counter-example.
    /// @throws std::invalid_argument if the word is not enrolled
    void remove(const std::optional<Label>& label);

    /// The same vocabulary, for signals at another rate. The examples are resampled.
    /// @throws std::invalid_argument as the constructor does
    Recognizer resampled(std::size_t sample_rate, const Execution& execution = {}) const;

    const Sensitivities& sensitivities() const { return sensitivities_; }

    /// Sets one word's sensitivity or, with no label, that of all words that have none of their own.
    /// @throws std::invalid_argument unless 0 <= value <= 1 and the word is enrolled
    void set_sensitivity(double value, const std::optional<Label>& label = {});

    /// What is wrong with the examples, in their order.
    std::vector<Advice> advice(const Execution& execution = {}) const { return advice_from(0, execution); }

    /// The part of `advice` that is about examples `first` and later. Each of them is compared with all the others.
    std::vector<Advice> advice_from(std::size_t first, const Execution& execution = {}) const;

    /// The word that a recording says, if it is an enrolled one.
    /// @throws std::invalid_argument if no word is enrolled, or the signal is not finite, too short or too long
    Match recognize(Signal x, const Execution& execution = {}) const;

    /// The nearest word for each signal.
    /// @throws std::invalid_argument if nothing is enrolled, or a signal is not finite, too short or too long
    std::vector<Label> predict(Span<const Signal> signals, const Execution& execution = {}) const;

    /// How well each word fits each signal: (signals, words), with the words in rising order. A row's greatest entry is
    /// that of the word that `predict` names.
    /// @throws std::invalid_argument as `predict` does
    Matrix scores(Span<const Signal> signals, const Execution& execution = {}) const;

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
    friend class Spotter;
    friend struct WordTrials;
    void check_enrolled(const Label& label) const;
    std::vector<Word> words(bool with_counterexamples) const;

    std::shared_ptr<const FrontEnd> front_end_;
    std::vector<std::shared_ptr<const Example>> examples_;
    Sensitivities sensitivities_;
};

}  // namespace voxspan
