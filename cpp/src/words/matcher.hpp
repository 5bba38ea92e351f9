#pragma once

#include <vector>

#include "words/bands.hpp"
#include "words/frame_table.hpp"

namespace voxspan {

/// Measures how well examples explain one query.
///
/// The query's noise is added to each example instead of being removed from the query: what the noise has buried
/// cannot be recovered, but it can be buried on both sides alike.
class Matcher {
public:
    /// @param spectra  the query's, with the speech at level 1
    /// @param noise    its steady background
    Matcher(FrameTable spectra, const Spectrum& noise);

    /// The cost of the best alignment with an example's spectra; the lower, the better.
    float cost(const FrameTable& example) const;

    /// The same, after giving the example the level and the broad spectral colour that fit the query best.
    /// That forgives another distance, room or microphone, at twice the work.
    float adapted_cost(const FrameTable& example) const;

private:
    using Pair = kernels::Matching::Pair;

    FrameTable embed(const FrameTable& spectra, const Spectrum& gain, const Spectrum& added) const;
    kernels::Matching::Alignment align(const FrameTable& example, const Spectrum& gain, Pair* path) const;
    Spectrum fit_gain(const FrameTable& example, Span<const Pair> path) const;

    FrameTable spectra_;
    Spectrum floor_;       // added to both sides
    Spectrum background_;  // the floor and the query's noise
    FrameTable features_;
    std::vector<float> weights_;
};

}  // namespace voxspan
