// How sure it is that a stretch of sound says a word.
#pragma once

#include <cstddef>
#include <vector>

#include "voxspan/recognizer.hpp"
#include "words/evidence.hpp"
#include "words/example.hpp"
#include "words/passage.hpp"

namespace voxspan {

/// The most words that are judged at one place.
constexpr std::size_t most_candidates = 4;

struct Candidate {
    const Word* word;
    std::size_t first, last;  ///< the passage's frames that the word covers
    Evidence evidence;
    float log_odds;  ///< that the passage says this word, and not some word that was never enrolled

    const std::optional<Label>& label() const { return word->label(); }
    double confidence() const;
};

/// Gathers the evidence for one word at a time. It reuses its memory.
class Judge {
public:
    Candidate examine(const Passage& passage, const Word& word, Reach reach, const Execution& execution);

    /// Claims the memory for passages of up to this many steps, and for these words.
    void reserve(std::size_t steps, Span<const Word> words);

private:
    struct Take {
        float cost;
        const Example* example;
    };

    void rank_takes(Span<const Step> steps, const Word& word, Reach reach, const Execution& execution);
    void find_consensus(Evidence& evidence);
    void compare_spectra(const Passage& passage, Reach reach, Candidate& candidate);

    Warper warper_;
    Matcher matcher_;
    std::vector<Take> takes_;  // nearest first
    std::vector<Step> mean_;
    Pattern consensus_;
    std::vector<float> powers_;
};

/// Whether a candidate is a word, and sure enough to be reported.
bool fires(const Candidate& candidate, const Sensitivities& sensitivities);

/// A word that may have been said.
struct Guess {
    const Word* word;
    double confidence;
};

/// Guesses, best first, as a Match without its times. Its label is empty unless the best is sure enough.
Match to_match(Span<const Guess> guesses, const Sensitivities& sensitivities);

}  // namespace voxspan
