#include "words/beeps.hpp"

#include <algorithm>

#include "signal/sums.hpp"
#include "words/activity.hpp"
#include "words/bands.hpp"

namespace voxspan {
namespace {

// In samples. The lags share no factor, so that no voice's period can suit them all.
constexpr std::size_t tone_lags[] = {1, 7, 41, 101};
constexpr std::size_t longest_lag = 101, tone_window = 320, tone_step = 80;
/// Cut on each side of a tone, for its onset and its echo.
constexpr std::size_t tone_margin = 3 * analysis_rate / 100;
constexpr std::size_t least_rest = analysis_rate / 5;
// As shares of a tone's energy.
constexpr float most_impurity = 0.01f, faintest_word = 1e-3f;

/// A sinusoid has x[n - L] + x[n + L] = c x[n] at every lag L, with c = 2 cos(w L). Noise leaves 2 + c^2 times its
/// energy unexplained. At the longest lag, a drift of two hertz already breaks the rule.
bool is_tone(const float* x) {
    const float energy = sum_of(tone_window, [x](std::size_t n) { return x[n] * x[n]; });
    return energy > 0 && std::all_of(std::begin(tone_lags), std::end(tone_lags), [&](std::size_t lag) {
               const float *before = x - lag, *after = x + lag;
               const float c =
                   sum_of(tone_window, [&](std::size_t n) { return (before[n] + after[n]) * x[n]; }) / energy;
               const float left =
                   sum_of(tone_window, [&](std::size_t n) { return square(before[n] + after[n] - c * x[n]); });
               constexpr float lowest_tone = 1.9f;  // c at lag 1 for 400 Hz; below that lie hum and a voice's pitch
               return left < most_impurity * (2 + c * c) * energy && (lag > 1 || c < lowest_tone);
           });
}

}  // namespace

std::optional<ConditionedSignal> without_beeps(const ConditionedSignal& signal) {
    const std::vector<float>& x = signal.samples;
    std::vector<Extent> cuts;
    for (std::size_t first = 0; first + tone_window + 2 * longest_lag <= x.size(); first += tone_step) {
        if (!is_tone(&x[first + longest_lag])) continue;
        if (cuts.empty() || first > cuts.back().stop + tone_margin)
            cuts.push_back({first - std::min(first, tone_margin), 0});
        cuts.back().stop = first + tone_window + 2 * longest_lag + tone_margin;
    }
    if (cuts.empty()) return {};
    ConditionedSignal rest = signal;
    cut_out(cuts, 1, rest.samples);
    rest.cuts = std::move(cuts);
    if (rest.samples.size() < least_rest) return {};
    // Beside a tone that is meant as a word, there is only its echo and the room.
    std::vector<float> all = frame_energies(x), left = frame_energies(rest.samples);
    if (sustained_peak(left) < faintest_word * sustained_peak(all)) return {};
    return rest;
}

}  // namespace voxspan
