#include "words/endpoints.hpp"

#include <algorithm>
#include <cmath>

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

}  // namespace

FrameTable cut_out_word(const Utterance& example) {
    std::vector<float> powers;
    frame_powers(example.spectra, powers);
    const float threshold = std::max(faintest_detail, least_over_noise * power_of(example.noise));
    // With so little above the noise, nothing tells the word from the rest.
    if (*std::max_element(powers.begin(), powers.end()) < 2 * threshold) return example.spectra;

    const std::vector<Stretch> stretches = loud_stretches(powers, threshold);
    const auto weaker = [](const Stretch& a, const Stretch& b) { return a.strength < b.strength; };
    const Stretch& strongest = *std::max_element(stretches.begin(), stretches.end(), weaker);
    std::size_t first = strongest.first, last = strongest.last;
    for (const Stretch& stretch : stretches) {
        if (stretch.loud_frames < shortest_word || stretch.strength < least_share * strongest.strength) continue;
        first = std::min(first, stretch.first);
        last = std::max(last, stretch.last);
    }
    return example.spectra.cut(first - (first > 0), std::min(last + 2, powers.size()));
}

}  // namespace voxspan
