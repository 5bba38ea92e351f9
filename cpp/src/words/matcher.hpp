#pragma once

#include <cstddef>
#include <vector>

#include "words/bands.hpp"
#include "words/frame_table.hpp"

namespace voxspan {

/// How an example fits a query. Distances are between features, averaged along the alignment.
struct Fit {
    float cost;               ///< of the alignment, for ranking; the lower, the better
    std::size_t first, last;  ///< the query's frames that the word covers
    float distance;           ///< from the example, mostly that of the loud frames
    float worst_distance;     ///< the same in the worst 80 ms, where a similar word differs
    float clarity;            ///< of the example from the background: how much of it the noise leaves
    float advantage;          ///< how much nearer the query is to the example than to the background
    float warping;            ///< the share of the alignment's steps that wait or skip, but for waits in a pause
    float stretch;            ///< the log of the word's length over the example's
    float coverage;           ///< the share of the example that lies between the alignment's ends
};

/// Measures how well examples explain a query. It reuses its memory from one query to the next.
///
/// The query's noise is added to each example instead of being removed from the query: what the noise has buried
/// cannot be recovered, but it can be buried on both sides alike.
class Matcher {
public:
    /// Where the caller puts the query's spectra, with the speech at level 1, before it calls `listen`.
    FrameTable spectra;

    /// Takes `spectra` as one word in this steady noise.
    void listen(const Spectrum& noise);

    /// The cost of the best alignment with an example's spectra.
    float cost(const FrameTable& example);

    /// How far the query is from the background, on the scale of the costs: no example can gain much more than this.
    float mass() const;

    /// Aligns again after giving the example the level and the broad spectral colour that fit the query best.
    /// That forgives another distance, room or microphone.
    Fit fit(const FrameTable& example);

    /// Claims the memory for queries and examples of up to this many frames.
    void reserve(std::size_t query_frames, std::size_t example_frames);

private:
    using Pair = Matching::Pair;

    float* workspace(std::size_t rows, std::size_t frames);
    void embed(const FrameTable& source, const Spectrum& gain, const Spectrum& added, FrameTable& features);
    float align(const FrameTable& example, const Spectrum& gain, bool trace);
    Spectrum fit_gain(const FrameTable& example) const;
    Fit describe_path(float cost);

    Spectrum background_;  // the faintest detail and the query's noise
    FrameTable features_, example_features_;
    std::vector<float> weights_, distances_, workspace_;
    std::vector<Pair> path_;
};

}  // namespace voxspan
