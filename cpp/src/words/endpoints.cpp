#include "words/endpoints.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "words/activity.hpp"

namespace voxspan {
namespace {

/// A frame is loud when it is not below the faintest detail, and this many times as strong as the noise.
constexpr float least_over_noise = 4.0f;
/// In frames: the longest gap within a word, such as a stop's closure, and the shortest word.
constexpr std::size_t longest_closure = 20;
constexpr std::size_t shortest_word = 10;
/// Across a pause, a stretch belongs to the phrase if it has this share of the strongest stretch's strength.
constexpr float least_share = 0.2f;
/// The network's loudness above which a step may be speech, is if its neighbour is, and is in any case.
constexpr float perhaps_speech = 0.25f, fading_speech = 0.33f, surely_speech = 0.4f;
/// Far from the loud frames, it takes more.
constexpr float plain_speech = 0.55f;

/// Loud frames with no more than a closure between them.
struct Stretch {
    std::size_t first, last;
    std::size_t loud_frames;
    float strength;  // summed amplitude, each frame's capped at the speech's, so that a syllable outweighs any click
};

std::vector<Stretch> loud_stretches(const std::vector<float>& powers, float threshold) {
    std::vector<Stretch> stretches;
    for (std::size_t t = 0; t < powers.size(); ++t) {
        if (powers[t] < threshold) continue;
        if (stretches.empty() || t - stretches.back().last > longest_closure) stretches.push_back({t, t, 0, 0.0f});
        stretches.back().last = t;
        stretches.back().loud_frames += 1;
        stretches.back().strength += std::sqrt(std::min(powers[t], 1.0f));
    }
    return stretches;
}

/// Takes out of the frames' powers what the network does not hear as speech: all where it hears none, and the rumble
/// where it is unsure. A sound with no speech in it, such as a whistle, stays as it is.
void keep_speech(const Passage& example, std::vector<float>& powers) {
    constexpr float faint = 0.15f;
    constexpr std::size_t rumble = 3;  // bands
    const auto loudest = [](Span<const Step> steps) {
        return std::max_element(steps.begin(), steps.end(),
                                [](const Step& a, const Step& b) { return a.loudness < b.loudness; })
            ->loudness;
    };
    if (loudest(example.steps) < plain_speech) return;
    for (std::size_t t = 0; t < powers.size(); ++t) {
        const std::size_t step = t / step_frames, first = step - (step > 0);
        if (example.steps[step].loudness > surely_speech) continue;
        for (std::size_t b = 0; b < rumble; ++b) powers[t] -= bands().loudness[b] * example.spectra.row(b)[t];
        if (loudest(Span<const Step>(example.steps).slice(first, step + 2 - first)) < faint) powers[t] = 0.0f;
    }
}

std::pair<std::size_t, std::size_t> word_frames(const Passage& example) {
    std::vector<float> powers;
    frame_powers(example.spectra, powers);
    keep_speech(example, powers);
    const float threshold = std::max(faintest_detail, least_over_noise * power_of(example.noise));
    // With so little above the noise, nothing tells the word from the rest.
    if (*std::max_element(powers.begin(), powers.end()) < 2 * threshold) return {0, powers.size()};

    const std::vector<Stretch> stretches = loud_stretches(powers, threshold);
    const auto weaker = [](const Stretch& a, const Stretch& b) { return a.strength < b.strength; };
    const Stretch& strongest = *std::max_element(stretches.begin(), stretches.end(), weaker);
    std::size_t first = strongest.first, last = strongest.last;
    for (const Stretch& stretch : stretches) {
        if (stretch.loud_frames < shortest_word || stretch.strength < least_share * strongest.strength) continue;
        first = std::min(first, stretch.first);
        last = std::max(last, stretch.last);
    }
    return {first - (first > 0), std::min(last + 2, powers.size())};
}

}  // namespace

// The network also hears sounds that the spectra lack, such as a high fricative or one under the noise.
Endpoints find_endpoints(const Utterance& example) {
    constexpr std::size_t near = 4;  // steps
    const auto [first_frame, stop_frame] = word_frames(example);
    const std::size_t count = example.steps.size();
    std::size_t from = first_frame / step_frames, to = pieces(stop_frame, step_frames);
    const std::size_t earliest = from - std::min(from, near), latest = std::min(to + near, count);
    // A trimmed take has no pause to show its noise, so its faint ends pass for that.
    if (example.frames[first_frame] < near * step_frames) from = earliest;
    if (example.frames[stop_frame - 1] + near * step_frames >= frame_count(example.signal.samples)) to = latest;

    const auto loudness = [&](std::size_t t) { return example.steps[t].loudness; };
    const auto is_speech = [&](std::size_t t) {
        return loudness(t) > (from <= t && t < to ? perhaps_speech : surely_speech);
    };
    std::size_t first = earliest, stop = latest;
    while (first < stop && !is_speech(first)) ++first;
    while (first < stop && !is_speech(stop - 1)) --stop;
    if (2 * (stop - first) < to - from) return {first_frame, stop_frame, from, to};

    const auto goes_on = [&](std::size_t t) {
        if (earliest <= t && t < latest) return loudness(t) > fading_speech;
        return earliest <= t + near && t < latest + near && loudness(t) > plain_speech;
    };
    while (first > 0 && goes_on(first - 1)) --first;
    while (stop < count && goes_on(stop)) ++stop;
    return {first_frame, stop_frame, first, stop};
}

}  // namespace voxspan
