#include "phonetics/decoding.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "signal/sums.hpp"

namespace voxspan::phonetics {
namespace {

constexpr float nan = std::numeric_limits<float>::quiet_NaN();

/// The standard deviation of each formant's change in log frequency from one frame to the next.
constexpr float drift_deviation[all_formants] = {0.05f, 0.035f, 0.012f, 0.012f};
/// A hypothesis whose best path costs this much more than the best of all has 1 / e of its weight.
constexpr float temperature = 1.5f;
/// Poles this close in log frequency are readings of the same formant.
constexpr float agreement = 0.15f;

/// A formant in one frame, before smoothing.
struct Reading {
    float log_frequency = nan;
    float bandwidth = nan;
    float noise = 0.0f;  // variance that is new in each frame, which smoothing reduces
    float bias = 0.0f;   // variance that neighbouring frames share, which it does not
};

/// Formant k, averaged over the hypotheses that agree with the best. Those that do not agree add to its uncertainty.
Reading read_formant(const Evidence& frame, const Costs& weights, std::size_t k) {
    const auto log_frequency = [&](const Hypothesis& h) {
        return k < chosen_formants ? h.log_frequencies[k] : std::log(h.poles[k].frequency);
    };
    float best_weight = 0.0f, centre = 0.0f;
    for (std::size_t s = 0; s < frame.hypotheses.size(); ++s) {
        if (frame.hypotheses[s].poles[k].frequency == 0.0f || weights[s] <= best_weight) continue;
        best_weight = weights[s];
        centre = log_frequency(frame.hypotheses[s]);
    }
    if (best_weight < 0.05f) return {};

    float near = 0.0f, shift = 0.0f, bandwidth = 0.0f, buried = 0.0f, all = 0.0f, spread = 0.0f;
    for (std::size_t s = 0; s < frame.hypotheses.size(); ++s) {
        const Pole& pole = frame.hypotheses[s].poles[k];
        if (pole.frequency == 0.0f) continue;
        const float offset = log_frequency(frame.hypotheses[s]) - centre;
        all += weights[s];
        spread += weights[s] * offset * offset;
        if (std::abs(offset) > agreement) continue;
        near += weights[s];
        shift += weights[s] * offset;
        bandwidth += weights[s] * pole.bandwidth;
        buried += weights[s] * pole.noise_share;
    }

    Reading reading{centre + shift / near, bandwidth / near};
    const float frequency = std::exp(reading.log_frequency);
    const float breadth = reading.bandwidth / frequency;  // a broad peak is hard to place
    const float spacing = frame.pitch / frequency;        // harmonics pull a peak towards themselves
    const float disagreement = spread / all;
    buried /= near;
    reading.noise =
        (square(0.01f) + square(0.15f * breadth) + square(0.05f * buried) + 0.5f * disagreement) / frame.weight;
    reading.bias = square(0.01f) + square(0.08f * spacing) + square(0.06f * buried) + 0.3f * disagreement;
    return reading;
}

/// The Kalman smoother of a random walk in log frequency, for formant k. It bridges no frame that has no reading.
void smooth(const std::vector<Reading>& readings, std::size_t k, std::vector<Estimates>& out) {
    const float drift = square(drift_deviation[k]);
    float mean = 0.0f, variance = 1e4f;
    for (std::size_t t = 0; t < readings.size(); ++t) {
        variance += drift;
        if (!std::isnan(readings[t].log_frequency)) {
            const float gain = variance / (variance + readings[t].noise);
            mean += gain * (readings[t].log_frequency - mean);
            variance = gain * readings[t].noise;
        }
        out[t][k] = {mean, variance, readings[t].bandwidth};
    }
    for (std::size_t t = readings.size(); t-- > 0;) {
        Estimate& estimate = out[t][k];
        if (t + 1 < readings.size()) {
            const float gain = estimate.variance / (estimate.variance + drift);
            mean = estimate.log_frequency + gain * (mean - estimate.log_frequency);
            variance = gain * (drift + gain * variance);
        }
        const bool missing = std::isnan(readings[t].log_frequency);
        estimate = {missing ? nan : mean, missing ? nan : variance + readings[t].bias, estimate.bandwidth};
    }
}

}  // namespace

std::vector<Estimates> decode(const std::vector<Evidence>& frames) {
    std::vector<Costs> weights = path_costs(frames);
    for (std::size_t t = 0; t < frames.size(); ++t) {
        const Span<float> costs(weights[t].data(), frames[t].hypotheses.size());
        const float least = *std::min_element(costs.begin(), costs.end());
        for (float& cost : costs) cost = std::exp((least - cost) / temperature);
    }

    std::vector<Estimates> estimates(frames.size());
    std::vector<Reading> readings(frames.size());
    for (std::size_t k = 0; k < all_formants; ++k) {
        for (std::size_t t = 0; t < frames.size(); ++t) readings[t] = read_formant(frames[t], weights[t], k);
        smooth(readings, k, estimates);
    }
    return estimates;
}

}  // namespace voxspan::phonetics
