// Finding the enrolled word that a query says, and how sure that is.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "voxspan/recognizer.hpp"
#include "words/confidence.hpp"
#include "words/example.hpp"
#include "words/matcher.hpp"

namespace voxspan {

struct Candidate {
    const Example* example;
    Fit fit;                          ///< only its cost is set until the candidate is examined
    float confidence;                 ///< that the query says this word, and not some word that was never enrolled
    const Example* second = nullptr;  ///< the word's next best example, if it has one
    float second_cost = 0.0f;
};

/// Every example is compared at half the frame rate, for a quarter of the work. The full rate, and adapting the example
/// to the query, are kept for the few words that could still win. A search reuses its memory from query to query.
class Search {
public:
    static constexpr std::size_t most_candidates = 4;

    /// Where the caller puts the query's spectra, with the speech at level 1.
    FrameTable& spectra() { return fine_.spectra; }

    /// Takes the spectra as a whole recording, or as a window in which a word must end at `earliest_end` or later.
    void listen(const Spectrum& noise, std::optional<std::size_t> earliest_end = {});

    /// Ranks the best example of each of the leading words; counter-examples together count as one word.
    /// @param costs  empty, or room for that of each example
    void rank(Span<const Example* const> examples, const Execution& execution, Span<float> costs = {});

    /// How many of the leading candidates could still win.
    std::size_t contenders() const;

    /// Examines the first `count` candidates closely, drops the rest, and ranks them again.
    void examine(std::size_t count);

    /// Gives each examined candidate its confidence.
    void judge();

    const std::vector<Candidate>& candidates() const { return candidates_; }

    void reserve(std::size_t query_frames, std::size_t example_frames);

private:
    SecondOpinion second_opinion(const Candidate& candidate);

    Matcher rough_, fine_;
    Matcher between_;  // of two examples
    Spectrum noise_;
    std::optional<std::size_t> earliest_end_;
    std::vector<Candidate> candidates_;
};

/// The examined candidates as a Match, without its times. Its label is empty unless the best is sure enough.
Match to_match(const std::vector<Candidate>& candidates, const Sensitivities& sensitivities);

/// Whether a candidate is a word, and sure enough to be reported.
bool fires(const Candidate& candidate, const Sensitivities& sensitivities);

}  // namespace voxspan
