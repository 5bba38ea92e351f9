#pragma once

#include <cstddef>
#include <vector>

#include "voxspan/recognizer.hpp"
#include "words/judge.hpp"
#include "words/recent_past.hpp"
#include "words/scanner.hpp"
#include "words/step_stream.hpp"

namespace voxspan {

/// Finds the places in a stream where a word may have ended, and has them judged. After construction it does not
/// allocate.
///
/// The network's steps do not depend on the examples or on the noise, so all examples are aligned with them as they
/// come. Only where some word's cost has a valley are the spectra compared too.
class Listener {
public:
    /// @param words  must outlive it
    Listener(Span<const Word> words, std::size_t sample_rate);

    /// Takes up to `most_samples()` more samples.
    void push(Signal block);
    std::size_t most_samples() const { return spectrum_stream_.most_samples(); }
    void flush();

    /// Hears the next 80 ms; false until more samples come.
    bool advance();

    /// The number of frames that have been heard.
    std::size_t now() const { return past_.now(); }

    /// The words that may have ended a moment ago, best first, with their frames counted from the start of the stream.
    /// Call it once after each `advance`.
    /// @param unclaimed  the first frame that they may cover
    Span<const Candidate> look(std::size_t unclaimed);

    void reset();
    void visit(Archive& archive);

private:
    struct Lead {
        float cost;
        std::size_t word;
    };

    float least_cost(std::size_t step) const;
    bool is_valley(std::size_t step) const;
    void choose_leads(std::size_t earliest_end);
    bool fill_passage(std::size_t first);
    void order_candidates();

    Span<const Word> words_;
    std::vector<std::size_t> lengths_;     // of each word's longest take, in steps
    std::vector<std::size_t> speechless_;  // the words that have no take of speech
    std::vector<Step> steps_;              // the latest, in a ring
    SpectrumStream spectrum_stream_;
    StepStream step_stream_;
    RecentPast past_;
    Scanner scanner_;
    Judge judge_;
    Passage passage_;
    std::vector<Lead> leads_;
    std::vector<Candidate> candidates_;
};

}  // namespace voxspan
