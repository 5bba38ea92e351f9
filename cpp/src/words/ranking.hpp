// Which enrolled word a whole recording is nearest to.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "voxspan/execution.hpp"
#include "words/example.hpp"
#include "words/matcher.hpp"
#include "words/passage.hpp"
#include "words/warper.hpp"

namespace voxspan {

/// Ranks words in up to three looks, each dearer than the last and needed for fewer recordings: the spectra at half the
/// frame rate; the network's steps; and, for the few words that could still win, both in detail.
class Ranking {
public:
    static constexpr std::size_t term_count = 12;
    using Terms = std::array<float, term_count>;

    struct Entry {
        const Word* word;
        const Example* example;
        float sketch_cost, step_cost;
        float score;  ///< of the latest look: the log of its probability, but for a constant
    };

    /// Takes the first look. The passage and the words must outlive it.
    Ranking(const Passage& passage, Span<const Word> words, const Execution& execution);

    /// Whether the first look leaves no doubt. No later look then changes the leader.
    bool is_settled() const { return settled_; }

    /// By how much the first look's leader beats the next word, as a share of all that there is to explain.
    float lead() const { return lead_; }

    /// Takes the second look, for which the passage must have its steps, and keeps the best example of each word.
    void compare_steps(const Execution& execution);

    /// Takes the third look at the words that could still win, if there are several.
    void compare_closely();

    /// Best first.
    const std::vector<Entry>& entries() const { return entries_; }

    /// What the scores of the second and third looks are linear in. Each is a cost; the second look has fewer.
    Terms second_terms(const Entry& entry) const;
    Terms third_terms(const Entry& entry);

private:
    const Passage& passage_;
    std::vector<Entry> entries_;
    float scale_;  // of the spectra's costs, which grow with the word's length and clarity
    float noisy_;  // from 0 where the noise is 30 dB under the speech, to 1 where it is 3 dB over
    float lead_ = 1.0f;
    const Word* settled_ = nullptr;
    Matcher matcher_;
    bool in_detail_ = false;
    Warper warper_;
};

}  // namespace voxspan
