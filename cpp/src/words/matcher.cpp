#include "words/matcher.hpp"

#include <cmath>
#include <numeric>

#include "platform/dispatch.hpp"

namespace voxspan {
namespace {

Spectrum flat(float value) {
    Spectrum spectrum;
    spectrum.fill(value);
    return spectrum;
}

}  // namespace

Matcher::Matcher(FrameTable spectra, const Spectrum& noise)
    : spectra_(std::move(spectra)),
      floor_(flat(faintest_detail)),
      background_(noise),
      weights_(frame_powers(spectra_)) {
    for (float& power : background_) power += faintest_detail;
    spectra_.extend_edges();
    features_ = embed(spectra_, flat(1.0f), floor_);
    // The further a frame stands above the background, the more it can be trusted.
    const float background_power = power_of(background_);
    for (float& weight : weights_) weight = std::sqrt((1 + std::log(1 + weight / background_power)) / 3);
    weights_.resize(weights_.size() + kernels::max_lanes<float>);
}

float Matcher::cost(const FrameTable& example) const { return align(example, flat(1.0f), nullptr).cost; }

float Matcher::adapted_cost(const FrameTable& example) const {
    std::vector<Pair> path(features_.frames());
    path.resize(align(example, flat(1.0f), path.data()).length);
    return align(example, fit_gain(example, path), nullptr).cost;
}

FrameTable Matcher::embed(const FrameTable& spectra, const Spectrum& gain, const Spectrum& added) const {
    FrameTable features(kernels::Matching::feature_rows, spectra.frames());
    dispatch<kernels::Matching>().embed(
        spectra.view(), {gain.data(), added.data(), background_.data(), bands().transform.data()}, features.writable());
    return features;
}

kernels::Matching::Alignment Matcher::align(const FrameTable& example, const Spectrum& gain, Pair* path) const {
    return dispatch<kernels::Matching>().align({features_.view(), weights_.data()},
                                               embed(example, gain, background_).view(), path);
}

// One Gauss-Newton step on  sum of (log(Q + floor) - log(g E + background))^2  along the path, in log g: first one
// level for all bands, then a colour that is smooth across them. Both are shrunk where the example is buried.
Spectrum Matcher::fit_gain(const FrameTable& example, Span<const Pair> path) const {
    Spectrum gradient{}, curvature{};
    for (std::size_t b = 0; b < band_count; ++b) {
        const Span<const float> Q = spectra_.row(b);
        const Span<const float> E = example.row(b);
        for (const Pair& pair : path) {
            const float heard = E[pair.example] + background_[b];
            const float slope = E[pair.example] / heard;
            gradient[b] += slope * std::log((Q[pair.query] + floor_[b]) / heard);
            curvature[b] += slope * slope;
        }
    }
    const auto total = [](const Spectrum& values) { return std::accumulate(values.begin(), values.end(), 0.0f); };
    const float level = total(gradient) / (total(curvature) + band_count);

    // Some of the colour is the difference between two words, and must stay.
    constexpr float colour_share = 0.8f;
    Spectrum gain;
    for (std::size_t b = 0; b < band_count; ++b) {
        float pull = 0.0f, stiffness = 0.0f;
        for (std::size_t j = 0; j < band_count; ++j) {
            pull += bands().smoothing(b, j) * (gradient[j] - level * curvature[j]);
            stiffness += bands().smoothing(b, j) * (curvature[j] + 2);
        }
        gain[b] = std::exp(level + colour_share * pull / stiffness);
    }
    return gain;
}

}  // namespace voxspan
