#include "words/endpoints.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace voxspan {
namespace {

/// A frame is loud when it is not below the faintest detail, and this many times as strong as the noise.
constexpr float least_over_noise = 4.0f;
/// In frames: the longest gap within a word, such as a stop's closure, and the shortest word.
constexpr std::size_t longest_closure = 20;
constexpr std::size_t shortest_word = 10;
/// Across a pause, a stretch belongs to the phrase if it has this share of the strongest stretch's strength.
constexpr float least_share = 0.2f;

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

/// Silences the frames that are far from any speech, unless the network hears none at all, as in a whistle.
void keep_speech(Span<const Step> steps, std::vector<float>& powers) {
    constexpr float faint = 0.15f, loud = 0.6f;
    const auto reaches = [](Span<const Step> some, float level) {
        return std::any_of(some.begin(), some.end(), [=](const Step& step) { return step.loudness > level; });
    };
    if (!reaches(steps, loud)) return;
    for (std::size_t t = 0; t < powers.size(); ++t) {
        const std::size_t step = t / step_frames, first = step - (step > 0);
        if (!reaches(steps.slice(first, step + 2 - first), faint)) powers[t] = 0.0f;
    }
}

std::pair<std::size_t, std::size_t> word_frames(const Passage& example) {
    std::vector<float> powers;
    frame_powers(example.spectra, powers);
    keep_speech(example.steps, powers);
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
Endpoints find_endpoints(const Passage& example) {
    constexpr std::size_t longest_fricative = 4;  // in steps
    constexpr float audible = 0.25f;
    const auto [first, stop] = word_frames(example);
    const Span<const Step> near = Span<const Step>(example.steps).slice(0, pieces(stop, step_frames) + longest_fricative);
    const auto is_audible = [](const Step& step) { return step.loudness > audible; };
    const Step* begin = std::find_if(&near[first / step_frames - std::min(first / step_frames, longest_fricative)], near.end(), is_audible);
    const Step* end = near.end();
    while (end != begin && !is_audible(end[-1])) --end;
    if (end - begin < 2) return {first, stop, first / step_frames, pieces(stop, step_frames)};
    return {first, stop, std::size_t(begin - near.begin()), std::size_t(end - near.begin())};
}

}  // namespace voxspan
