#include "phonetics/decoding.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "signal/sums.hpp"

namespace voxspan::phonetics {
namespace {

constexpr float nan = std::numeric_limits<float>::quiet_NaN();

/// A formant in one frame, before smoothing.
struct Reading {
    float log_frequency = nan;
    float bandwidth = nan;
    float noise = 0.0f;  // variance that is new in each frame, which smoothing reduces
    float bias = 0.0f;   // variance that neighbouring frames share, which it does not
};

/// Formant k, averaged over the hypotheses that agree with the best. Those that do not agree add to its uncertainty.
Reading read_formant(const Evidence& frame, const Costs& weights, const Prior& prior, std::size_t k,
                     const Tuning& tuning) {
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
    float variance = square(tuning.least_deviation) + square(tuning.breadth_deviation * breadth) +
                     square(tuning.spacing_deviation * spacing) + square(tuning.buried_deviation * buried / near);
    if (k < chosen_formants) {
        const auto distance = [&](std::size_t rank) {
            return std::abs(prior.peak(k, rank).log_frequency - reading.log_frequency);
        };
        const Peak& peak = prior.peak(k, distance(0) > 1.5f * agreement && distance(1) < distance(0));
        const float peak_variance = square(tuning.peak_deviation[k]) + tuning.peak_variance * peak.variance;
        const float gain = peak.mass * variance / (variance + peak_variance);
        reading.log_frequency += gain * (peak.log_frequency - reading.log_frequency);
        variance *= 1 - gain;
        reading.bias = tuning.doubt_variance[k] * prior.doubt(k, reading.log_frequency);
    }
    const float disagreement = spread / all;
    reading.noise = (variance + disagreement / 2) / frame.weight;
    reading.bias += tuning.shared_variance * variance + tuning.disagreement_variance * disagreement;
    return reading;
}

/// The Kalman smoother of a random walk in log frequency, for formant k. It bridges no frame that has no reading.
void smooth(const std::vector<Reading>& readings, std::size_t k, const Tuning& tuning, std::vector<Estimates>& out) {
    const float drift = square(tuning.drift_deviation[std::min(k, chosen_formants - 1)]);
    float mean = 0.0f, variance = 1e4f;
    for (std::size_t t = 0; t < readings.size(); ++t) {
        variance += drift;
        if (!std::isnan(readings[t].log_frequency)) {
            const float gain = variance / (variance + readings[t].noise);
            mean += gain * (readings[t].log_frequency - mean);
            variance = gain * readings[t].noise;
        }
        out[t][k] = {mean, variance, readings[t].bandwidth, nan};
    }
    for (std::size_t t = readings.size(); t-- > 0;) {
        Estimate& estimate = out[t][k];
        if (t + 1 < readings.size()) {
            const float gain = estimate.variance / (estimate.variance + drift);
            mean = estimate.log_frequency + gain * (mean - estimate.log_frequency);
            variance = gain * (drift + gain * variance);
        }
        const bool missing = std::isnan(readings[t].log_frequency);
        estimate = {missing ? nan : mean, missing ? nan : variance + readings[t].bias, estimate.bandwidth, nan};
    }
}

void add_alternative(const Evidence& frame, const Costs& weights, Estimates& estimates) {
    float best_weight = -1.0f;
    for (std::size_t s = 0; s < frame.hypotheses.size(); ++s) {
        const Hypothesis& other = frame.hypotheses[s];
        if (weights[s] <= best_weight ||
            agree(other.log_frequencies,
                  {estimates[0].log_frequency, estimates[1].log_frequency, estimates[2].log_frequency}))
            continue;
        best_weight = weights[s];
        for (std::size_t k = 0; k < all_formants; ++k)
            estimates[k].alternative = other.poles[k].frequency > 0 ? other.poles[k].frequency : nan;
    }
}

}  // namespace

std::vector<Estimates> decode(const std::vector<Evidence>& frames, const std::vector<Prior>& priors,
                              const Tuning& tuning) {
    std::vector<Costs> weights = path_costs(frames, tuning);
    for (std::size_t t = 0; t < frames.size(); ++t) {
        const Span<float> costs(weights[t].data(), frames[t].hypotheses.size());
        const float least = *std::min_element(costs.begin(), costs.end());
        for (float& cost : costs) cost = std::exp((least - cost) / tuning.temperature);
    }

    std::vector<Estimates> estimates(frames.size());
    std::vector<Reading> readings(frames.size());
    for (std::size_t k = 0; k < all_formants; ++k) {
        for (std::size_t t = 0; t < frames.size(); ++t)
            readings[t] = read_formant(frames[t], weights[t], priors[t], k, tuning);
        smooth(readings, k, tuning, estimates);
    }
    for (std::size_t t = 0; t < frames.size(); ++t) add_alternative(frames[t], weights[t], estimates[t]);
    return estimates;
}

}  // namespace voxspan::phonetics
