#include "words/matcher.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

#include "platform/dispatch.hpp"
#include "signal/sums.hpp"

namespace voxspan {
namespace {

Spectrum flat(float value) {
    Spectrum spectrum;
    spectrum.fill(value);
    return spectrum;
}

}  // namespace

void Matcher::listen(const Spectrum& noise) {
    for (std::size_t b = 0; b < band_count; ++b) background_[b] = noise[b] + faintest_detail;
    spectra.extend_edges();
    embed(spectra, flat(1.0f), flat(faintest_detail), features_);

    // The further a frame stands above the background, the more it can be trusted.
    frame_powers(spectra, weights_);
    const float background_power = power_of(background_);
    for (float& weight : weights_) weight = std::sqrt((1 + std::log(1 + weight / background_power)) / 3);
    weights_.resize(weights_.size() + Matching::padding);
}

float Matcher::cost(const FrameTable& example) { return align(example, flat(1.0f), false); }

float Matcher::mass() const {
    const Span<const float> squares = features_.row(Matching::feature_rows - 1);
    return sum_of(squares.size(), [&](std::size_t t) { return weights_[t] * std::sqrt(squares[t]); });
}

Fit Matcher::fit(const FrameTable& example) {
    align(example, flat(1.0f), true);
    return describe_path(align(example, fit_gain(example), true));
}

void Matcher::reserve(std::size_t query_frames, std::size_t example_frames) {
    spectra.reshape(band_count, query_frames);
    features_.reshape(Matching::feature_rows, query_frames);
    example_features_.reshape(Matching::feature_rows, example_frames);
    weights_.reserve(query_frames + Matching::padding);
    distances_.reserve(query_frames);
    path_.reserve(query_frames);
    workspace(Matching::embed_rows, std::max(query_frames, example_frames));
    workspace(Matching::align_rows + query_frames, example_frames);
}

float* Matcher::workspace(std::size_t rows, std::size_t frames) {
    constexpr std::size_t line = 64;  // rows that start on a cache line are faster
    const std::size_t size = rows * (frames + Matching::padding) + line / sizeof(float);
    if (workspace_.size() < size) workspace_.resize(size);
    void* start = workspace_.data();
    std::size_t room = size * sizeof(float);
    return static_cast<float*>(std::align(line, 1, start, room));
}

void Matcher::embed(const FrameTable& source, const Spectrum& gain, const Spectrum& added, FrameTable& features) {
    features.reshape(Matching::feature_rows, source.frames());
    dispatch<Matching>().embed(source.view(), {gain.data(), added.data(), background_.data(), bands().transform.data()},
                               workspace(Matching::embed_rows, source.frames()), features.writable());
}

float Matcher::align(const FrameTable& example, const Spectrum& gain, bool trace) {
    embed(example, gain, background_, example_features_);
    path_.resize(trace ? features_.frames() : 0);
    const Matching::Query query{features_.view(), weights_.data()};
    const Matching::Alignment found = dispatch<Matching>().align(
        query, example_features_.view(), workspace(Matching::align_rows + path_.size(), example.frames()),
        trace ? path_.data() : nullptr);
    path_.resize(found.length);
    return found.cost;
}

Fit Matcher::describe_path(float cost) {
    constexpr std::size_t squares = Matching::feature_rows - 1;
    constexpr std::size_t sound_length = 8;  // in frames
    constexpr float pause_weight = 0.82f;    // that of a frame with less than twice the background's power
    distances_.assign(path_.size(), 0.0f);
    for (std::size_t k = 0; k < squares; ++k) {
        const Span<const float> q = features_.row(k), e = example_features_.row(k);
        for (std::size_t i = 0; i < path_.size(); ++i) distances_[i] += square(q[path_[i].query] - e[path_[i].example]);
    }
    for (float& distance : distances_) distance = std::sqrt(distance);

    Fit fit{};
    fit.cost = cost;
    fit.first = path_.back().query;
    fit.last = path_.front().query;
    const auto length = float(path_.size());
    const auto own_length = float(example_features_.frames());
    fit.coverage = float(path_.front().example + 1 - path_.back().example) / own_length;

    float total = 0.0f, loud_total = 0.0f, recent = 0.0f, paused = 0.0f;
    for (std::size_t i = 0; i < path_.size(); ++i) {
        const auto [t, s] = path_[i];
        const float weight = weights_[t], loud_weight = square(square(weight));
        total += weight;
        loud_total += loud_weight;
        fit.distance += loud_weight * distances_[i];
        fit.advantage += loud_weight * (std::sqrt(features_.row(squares)[t]) - distances_[i]);
        fit.clarity += weight * std::sqrt(example_features_.row(squares)[s]);
        recent += distances_[i] - (i < sound_length ? 0.0f : distances_[i - sound_length]);
        fit.worst_distance = std::max(fit.worst_distance, recent / std::min(float(sound_length), length));
        if (i == 0 || path_[i - 1].example == s + 1) continue;
        const bool in_a_pause = path_[i - 1].example == s && weight < pause_weight;
        (in_a_pause ? paused : fit.warping) += 1;
    }
    fit.warping /= length - paused;
    fit.stretch = std::log((length - paused) / own_length);
    fit.distance /= loud_total;
    fit.advantage /= loud_total;
    fit.clarity /= total;
    return fit;
}

// One Gauss-Newton step on  sum of (log(Q + floor) - log(g E + background))^2  along the path, in log g: first one
// level for all bands, then a colour that is smooth across them. Both are shrunk where the example is buried.
Spectrum Matcher::fit_gain(const FrameTable& example) const {
    Spectrum gradient{}, curvature{};
    for (std::size_t b = 0; b < band_count; ++b) {
        const Span<const float> Q = spectra.row(b);
        const Span<const float> E = example.row(b);
        for (const Pair& pair : path_) {
            const float heard = E[pair.example] + background_[b];
            const float slope = E[pair.example] / heard;
            gradient[b] += slope * std::log((Q[pair.query] + faintest_detail) / heard);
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
