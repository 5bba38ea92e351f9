#include "words/activity.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "platform/parallel.hpp"
#include "signal/sums.hpp"
#include "words/bands.hpp"

namespace voxspan {
namespace {

/// Frames within this factor of the floor's energy count as part of it.
constexpr float floor_spread = 3.5f;
/// A sound has this many times the floor's energy, and at least this share of the peak's.
constexpr float sound_over_floor = 1.6f;
constexpr float sound_under_peak = 5e-3f;

// Lengths in frames.
constexpr std::size_t sustained = 10;
constexpr std::size_t loudest_part = 12;
constexpr std::size_t margin = 12;  // kept on each side of a sound, for its faint edges
constexpr std::size_t usual_word = 70;
constexpr std::size_t longest_level_speech =
    40;  // so long at the floor begins to suggest a pause; twice that settles it
constexpr std::size_t floor_sample = 16;

}  // namespace

std::size_t frame_count(Span<const float> samples) {
    return (samples.size() - LogSubspace::frame_length) / analysis_hop + 1;
}

std::vector<float> frame_energies(Span<const float> samples) {
    constexpr std::size_t length = LogSubspace::frame_length;
    std::vector<float> energies(frame_count(samples));
    for (std::size_t t = 0; t < energies.size(); ++t) {
        const float* x = &samples[t * analysis_hop];
        energies[t] = sum_of(length, [x](std::size_t i) { return x[i] * x[i]; });
    }
    return energies;
}

float sustained_peak(Span<float> values) {
    const auto place = values.begin() + std::min(sustained, pieces(values.size(), 3)) - 1;
    std::nth_element(values.begin(), place, values.end(), std::greater<>());
    return *place;
}

float loudest_power(Span<float> powers) {
    const float most = 3 * sustained_peak(powers);
    const std::size_t count = std::min(loudest_part, pieces(powers.size(), 2));
    std::nth_element(powers.begin(), powers.begin() + count - 1, powers.end(), std::greater<>());
    return sum_of(count, [&](std::size_t t) { return std::min(powers[t], most); }) / float(count);
}

Floor find_floor(const std::vector<float>& energies, float least, float peak) {
    std::vector<std::pair<float, std::size_t>> rising;
    rising.reserve(energies.size());
    for (std::size_t t = 0; t < energies.size(); ++t) {
        if (energies[t] >= least) rising.emplace_back(energies[t], t);
    }
    std::sort(rising.begin(), rising.end());
    const std::size_t total = rising.size();

    Floor floor{rising[total / 10].first, {}, 0.0f};
    const auto on_floor = [&](const auto& frame) { return frame.first <= floor_spread * floor.energy; };
    const std::size_t level = std::partition_point(rising.begin(), rising.end(), on_floor) - rising.begin();
    if (rises(peak, floor.energy, Rise::out_of_pauses)) {
        floor.pause_evidence = std::clamp(float(level) / longest_level_speech - 1, 0.0f, 1.0f);
    }

    // The very quietest frames understate the noise, so the pool is as large as a word of usual length leaves room for,
    // between 30 % and half of the frames.
    const std::size_t room = std::min(total / 2, total - std::min(total, usual_word));
    const std::size_t pool = std::min(level, std::max(pieces(3 * total, 10), room));
    const std::size_t count = std::min(pool, floor_sample);
    for (std::size_t k = 0; k < count; ++k) floor.frames.push_back(rising[(2 * k + 1) * pool / (2 * count)].second);
    return floor;
}

std::vector<std::size_t> frames_near_sound(const std::vector<float>& energies, const Floor& floor, float peak) {
    const float threshold = std::min(0.7f * peak, std::max(sound_over_floor * floor.energy, sound_under_peak * peak));
    std::vector<std::size_t> frames;
    std::size_t next = 0;
    for (std::size_t t = 0; t < energies.size(); ++t) {
        if (energies[t] < threshold) continue;
        next = std::max(next, t - std::min(t, margin));
        for (; next < std::min(t + margin + 1, energies.size()); ++next) frames.push_back(next);
    }
    return frames;
}

}  // namespace voxspan
