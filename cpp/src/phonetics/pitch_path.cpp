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
using Choices = std::array<Peak, states>;

// In log probability: for starting or ending a voiced stretch, and for a jump of 1 in log pitch.
constexpr float switching = 1.0f, jumping = 8.0f;

// Voicing is as likely as all pitches together, so that doubt about the octave does not unvoice a frame.
Choices choices_of(Span<float> scores) {
    softmax(scores);
    Choices choices;
    choices[0] = {0.0f, 0.0f, scores[pitch_scale.count] + 1e-12f};
    take_peaks(scores.slice(0, pitch_scale.count), pitch_scale, 3, Span<Peak>(choices).slice(1));
    const float lift = std::max(1 - choices[0].mass, 1e-12f) / choices[1].mass;
    for (std::size_t s = 1; s < states; ++s) choices[s].mass *= lift;
    return choices;
}

std::vector<std::size_t> likeliest_states(const std::vector<Choices>& frames) {
    std::vector<std::array<std::size_t, states>> from(frames.size());
    std::array<float, states> costs{};
    for (std::size_t t = 0; t < frames.size(); ++t) {
        const std::array<float, states> before = costs;
        for (std::size_t s = 0; s < states; ++s) {
            costs[s] = t ? INFINITY : 0.0f;
            for (std::size_t u = 0; t && u < states; ++u) {
                const float jump = std::abs(frames[t][s].log_frequency - frames[t - 1][u].log_frequency);
                const float cost = before[u] + (s && u ? jumping * jump : s || u ? switching : 0.0f);
                if (cost < costs[s]) costs[s] = cost, from[t][s] = u;
            }
            costs[s] -= std::log(frames[t][s].mass);
        }
    }
    std::vector<std::size_t> path(frames.size());
    path.back() = std::min_element(costs.begin(), costs.end()) - costs.begin();
    for (std::size_t t = path.size() - 1; t > 0; --t) path[t - 1] = from[t][path[t]];
    return path;
}

/// The top of the correlation near this period, or near a multiple where the period is only a few samples.
/// The weaker that top, the more the network's own period counts.
float exact_period(float period, Span<const float> correlations) {
    constexpr float shortest_exact = 14.0f, furthest = 0.05f;
    const auto r = [&](std::size_t lag) { return correlations[lag - Periodicity::shortest] / Periodicity::gain; };
    const float multiple = std::ceil(shortest_exact / period);
    const auto inside = [](std::size_t lag) {
        return std::clamp(lag, Periodicity::shortest + 1, Periodicity::longest - 1);
    };
    std::size_t lag = inside(std::size_t(multiple * period + 0.5f));
    while (inside(lag + 1) > lag && r(lag + 1) > r(lag)) ++lag;
    while (inside(lag - 1) < lag && r(lag - 1) > r(lag)) --lag;
    if (r(lag) <= std::max({r(lag - 1), r(lag + 1), 0.0f})) return period;

    // Through three points goes one cosine, which fits a narrow band better than a parabola does.
    const float turn = std::acos(std::max((r(lag - 1) + r(lag + 1)) / (2 * r(lag)), -0.99f));
    const float phase = std::atan2(r(lag + 1) - r(lag - 1), 2 * r(lag) * std::sin(turn));
    const float found = (float(lag) + phase / std::max(turn, 1e-3f)) / multiple;
    if (std::abs(found / period - 1) > furthest) return period;
    const float trust = std::clamp(2 * r(lag) / std::cos(phase) - 0.9f, 0.0f, 1.0f);
    return period + trust * (found - period);
}

}  // namespace

std::vector<double> pitch_path(const MatrixOf<float>& inputs) {
    MatrixOf<float> scores = run_network(pitch_model, inputs);
    std::vector<Choices> frames(inputs.rows());
    for (std::size_t t = 0; t < frames.size(); ++t) frames[t] = choices_of(scores.row(t));
    const std::vector<std::size_t> path = likeliest_states(frames);
    std::vector<double> pitches(frames.size(), NAN);
    for (std::size_t t = 0; t < frames.size(); ++t) {
        if (path[t] == 0) continue;
        const float period = pitch_rate / std::exp(frames[t][path[t]].log_frequency);
        pitches[t] = pitch_rate / exact_period(period, inputs.row(t).slice(Periodicity::bins));
    }
    return pitches;
}

}  // namespace voxspan::phonetics
