#include "phonetics/pitch_path.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "phonetics/networks.hpp"

namespace voxspan::phonetics {
namespace {

// tools/training/pitch.py makes the weights.
alignas(64) constexpr std::uint32_t pitch_weights[] = {
#include "pitch_weights.inc"
};
constexpr Network::Block pitch_blocks[] = {{1, 1}, {2, 2}, {4, 4}};
constexpr Network::Model pitch_model{
    1, pitch_input_count, 192, 64, 128, pitch_blocks, std::size(pitch_blocks), pitch_weights};
static_assert(std::size(pitch_weights) == Network::words_of(pitch_model));
/// The output after these is for a frame that is not voiced.
constexpr Scale pitch_scale{0, 127, 37.0f, 1080.0f};

/// State 0 is unvoiced, and the others are a frame's peaks.
constexpr std::size_t states = 4;
struct Choice {
    float log_frequency, cost;
};
using Choices = std::array<Choice, states>;

Choices choices_of(Span<float> scores) {
    softmax(scores);
    Peak peaks[states - 1];
    take_peaks(scores.slice(0, pitch_scale.count), pitch_scale, 3, {peaks, states - 1});
    Choices choices{{{0.0f, -std::log(scores[pitch_scale.count])}}};
    for (std::size_t s = 1; s < states; ++s) choices[s] = {peaks[s - 1].log_frequency, -std::log(peaks[s - 1].mass)};
    return choices;
}

/// What the network is unsure of is less likely a voice if it is faint, or far from the pitch of the sure frames
/// within a second and a half. A second speaker's clear voice outweighs both.
void add_doubts(const MatrixOf<float>& inputs, const PitchTuning& tuning, std::vector<Choices>& frames) {
    constexpr std::size_t reach = 150, shows_background = 25;
    constexpr float octave = 0.693f, sure = 0.2f;
    std::vector<double> sums(frames.size() + 1), counts(frames.size() + 1);
    for (std::size_t t = 0; t < frames.size(); ++t) {
        const bool counted = frames[t][1].cost < sure;
        sums[t + 1] = sums[t] + counted * frames[t][1].log_frequency;
        counts[t + 1] = counts[t] + counted;
    }
    for (std::size_t t = 0; t < frames.size(); ++t) {
        const std::size_t first = t - std::min(t, reach), stop = std::min(t + reach + 1, frames.size());
        const double count = counts[stop] - counts[first];
        const float faint = frames.size() < shows_background ? 0.0f : std::clamp(-inputs(t, rise_input), 0.0f, 1.0f);
        // Noise in a sharp resonance, as in a whisper, is like a high tone, but soon forgets its phase.
        const Span<const float> later =
            inputs.row(t).slice(Periodicity::bins + pitch_rate / 100 - Periodicity::shortest, 10);
        const float forgets = std::max(0.7f - *std::max_element(later.begin(), later.end()) / Periodicity::gain, 0.0f);
        for (Choice& peak : Span<Choice>(frames[t]).slice(1)) {
            const float octaves =
                count > 0 ? std::abs(peak.log_frequency - float((sums[stop] - sums[first]) / count)) / octave : 0.0f;
            if (peak.log_frequency > std::log(450.0f)) peak.cost += tuning.ringing * forgets;
            peak.cost += tuning.voicing + faint * tuning.faintness +
                         (0.2f + 0.8f * faint) * tuning.straying * std::clamp(octaves - 0.5f, 0.0f, 1.0f);
        }
    }
}

std::vector<std::size_t> likeliest_states(const std::vector<Choices>& frames, const PitchTuning& tuning) {
    std::vector<std::array<std::size_t, states>> from(frames.size());
    std::array<float, states> costs{};
    for (std::size_t t = 0; t < frames.size(); ++t) {
        const std::array<float, states> before = costs;
        for (std::size_t s = 0; s < states; ++s) {
            costs[s] = t ? INFINITY : 0.0f;
            for (std::size_t u = 0; t && u < states; ++u) {
                const float jump = std::abs(frames[t][s].log_frequency - frames[t - 1][u].log_frequency);
                const float cost = before[u] + (s && u ? tuning.jumping * jump : s || u ? tuning.switching : 0.0f);
                if (cost < costs[s]) costs[s] = cost, from[t][s] = u;
            }
            costs[s] += frames[t][s].cost;
        }
    }
    std::vector<std::size_t> path(frames.size());
    path.back() = std::min_element(costs.begin(), costs.end()) - costs.begin();
    for (std::size_t t = path.size() - 1; t > 0; --t) path[t - 1] = from[t][path[t]];
    return path;
}

}  // namespace

std::vector<double> pitch_path(const MatrixOf<float>& inputs, const PitchTuning& tuning) {
    MatrixOf<float> scores = run_network(pitch_model, inputs);
    std::vector<Choices> frames(inputs.rows());
    for (std::size_t t = 0; t < frames.size(); ++t) frames[t] = choices_of(scores.row(t));
    add_doubts(inputs, tuning, frames);
    const std::vector<std::size_t> path = likeliest_states(frames, tuning);
    std::vector<double> pitches(frames.size(), NAN);
    for (std::size_t t = 0; t < frames.size(); ++t) {
        if (path[t] == 0) continue;
        pitches[t] = std::exp(frames[t][path[t]].log_frequency);
    }
    return pitches;
}

}  // namespace voxspan::phonetics
