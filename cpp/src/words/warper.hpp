#pragma once

#include <cstddef>
#include <vector>

#include "words/pattern.hpp"

namespace voxspan {

/// Where in a query a word may lie.
struct Reach {
    std::size_t earliest_end;  ///< in steps
    float unexplained;         ///< the cost of leaving out all of the query's speech

    /// The query should hold the word and nothing else.
    static constexpr Reach whole() { return {0, 0.5f}; }
    /// Other speech may stand around the word.
    static constexpr Reach ending_from(std::size_t step) { return {step, 0.0f}; }

    bool is_whole() const { return unexplained > 0; }
};

/// How the steps of a query and a pattern compare along their alignment. Distances are 1 - cosine.
struct Likeness {
    std::size_t first, last;  ///< the query's steps that the word covers
    float distance;           ///< the mean
    float worst_sound;        ///< the mean in the worst 120 ms, where a similar word differs
    float worst_syllable;     ///< the same in 240 ms, where a phrase has another word
    float worst_word;         ///< and in 400 ms
    float vowels;             ///< the mean where the pattern is loud, which other sounds cover least
    float onset, ending;      ///< the mean in the first and in the last 120 ms
    float sure_mismatch;      ///< as `worst_sound`, with each distance times the network's certainty of the query
    float sure_match;         ///< the mean of each cosine times that certainty
    float melody;             ///< the deviation of the pitches' log ratio, by which tones differ
    float key;                ///< the size of that ratio's mean, by which voices differ
    float stretch;            ///< the log of the word's length over the pattern's
    float warping;            ///< the share of the alignment that waits or skips
    float certainty;          ///< the network's, of the query
    float pattern_certainty;
};

/// Aligns steps with patterns. It reuses its memory from one alignment to the next.
class Warper {
public:
    /// A query step, and a step of the pattern that it meets.
    struct Cell {
        std::size_t query, pattern;
        enum { meets, waits, skips } move;  ///< if it waits, the pattern's step is met twice; if it skips, the query's
    };

    /// The cost of the best alignment. The query must have a step at `reach.earliest_end`.
    float align(Span<const Step> query, const Pattern& pattern, Reach reach);

    /// Follows the last alignment, whose query and pattern must still be there, and fills `path`.
    Likeness describe();

    /// From the word's end to its start. It meets every step of the pattern.
    const std::vector<Cell>& path() const { return path_; }

    void reserve(std::size_t query_steps, std::size_t pattern_steps);

private:
    /// Row t + 1 holds A(t, .).
    float* totals(std::size_t row) { return &totals_[row * width_ + Warping::lead]; }
    const float* distances(std::size_t t) const { return &distances_[t * width_ + Warping::lead]; }
    void trace();
    float weight_at(const Cell& cell) const;
    template <class Value>
    float mean_over(Span<const Cell> cells, const Value& value) const;
    template <class Value>
    float worst_over(std::size_t length, const Value& value) const;

    Span<const Step> query_;
    const Pattern* pattern_ = nullptr;
    std::size_t width_ = 0, earliest_end_ = 0, end_ = 0;
    std::vector<float> totals_, distances_;
    std::vector<Cell> path_;
};

}  // namespace voxspan
