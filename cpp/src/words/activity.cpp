#include "words/activity.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "platform/parallel.hpp"
#include "signal/sums.hpp"
#include "words/bands.hpp"

namespace voxspan {
namespace {

/// Frames below this share of the loudest are padding, gating or dropouts, and say nothing about the noise.
constexpr float dead_air = 1e-6f;
/// Frames within this factor of the background's energy count as part of it.
constexpr float background_spread = 3.5f;
/// A sound has this many times the background's energy, and at least this share of the loudest frame's.
constexpr float sound_over_background = 1.6f;
constexpr float sound_under_loudest = 3e-3f;
/// Frames kept on each side of a sound, for its faint edges.
constexpr std::size_t margin = 12;
/// In frames.
constexpr std::size_t usual_word = 70;
/// The noise is measured on this many frames at most.
constexpr std::size_t noise_sample = 16;

std::vector<float> frame_energies(Span<const float> samples) {
    constexpr std::size_t length = kernels::LogSubspace::frame_length;
    std::vector<float> energies((samples.size() - length) / analysis_hop + 1);
    for (std::size_t t = 0; t < energies.size(); ++t) {
        const float* x = &samples[t * analysis_hop];
        energies[t] = sum_of(length, [x](std::size_t i) { return x[i] * x[i]; });
    }
    return energies;
}

std::vector<std::size_t> frames_near_sound(const std::vector<float>& energies, float threshold) {
    std::vector<std::size_t> frames;
    std::size_t next = 0;
    for (std::size_t t = 0; t < energies.size(); ++t) {
        if (energies[t] < threshold) continue;
        next = std::max(next, t - std::min(t, margin));
        for (; next < std::min(t + margin + 1, energies.size()); ++next) frames.push_back(next);
    }
    return frames;
}

}  // namespace

Activity survey_activity(Span<const float> samples) {
    const std::vector<float> energies = frame_energies(samples);
    const float loudest = *std::max_element(energies.begin(), energies.end());

    std::vector<std::pair<float, std::size_t>> rising;
    rising.reserve(energies.size());
    for (std::size_t t = 0; t < energies.size(); ++t) {
        if (energies[t] >= dead_air * loudest) rising.emplace_back(energies[t], t);
    }
    std::sort(rising.begin(), rising.end());
    const float background = rising[rising.size() / 10].first;
    const auto in_background = [&](const auto& frame) { return frame.first <= background_spread * background; };
    const std::size_t even = std::partition_point(rising.begin(), rising.end(), in_background) - rising.begin();

    Activity activity;
    activity.contrast = background > 0.0f ? loudest / background : 1.0f;
    activity.near_sound = frames_near_sound(
        energies, std::min(loudest / 2, std::max(sound_over_background * background, sound_under_loudest * loudest)));

    // Speech does not stay at one level for long: 0.4 s at the background's begins to suggest a pause, and 0.8 s
    // settles it. A steady sound with nothing above it is the word itself.
    activity.pause_evidence = activity.contrast < 1.5f ? 0.0f : std::clamp(float(even) / 40 - 1, 0.0f, 1.0f);

    // The very quietest frames understate the noise, so the pool is as large as a word of usual length leaves room for.
    const std::size_t total = rising.size();
    const std::size_t room = std::min(total / 2, total - std::min(total, usual_word));
    const std::size_t pool = std::min(even, std::max(pieces(3 * total, 10), room));
    const std::size_t count = std::min(pool, noise_sample);
    for (std::size_t k = 0; k < count; ++k) activity.quiet.push_back(rising[(2 * k + 1) * pool / (2 * count)].second);
    return activity;
}

}  // namespace voxspan
