#include "words/endpoints.hpp"

#include <algorithm>
#include <cmath>

namespace voxspan {
namespace {

/// A frame is loud when it is within 28 dB of the speech's level, and 6 dB above the noise.
constexpr float least_power = 1.6e-3f;
constexpr float least_over_noise = 4.0f;
/// In hops: the longest gap within a word, such as a stop's closure, and the longest between the words of a phrase.
constexpr std::size_t longest_closure = 20;
constexpr std::size_t longest_pause = 80;
/// After a pause, a stretch belongs to the phrase if it has this share of the strongest stretch's strength.
constexpr float least_share = 0.2f;

/// Loud frames with no more than a closure between them.
struct Stretch {
    std::size_t first, last;  // columns of the utterance
    float strength;           // summed amplitude, by which a long syllable outweighs a loud click
};

std::vector<Stretch> loud_stretches(const Utterance& example) {
    const std::vector<float> powers = frame_powers(example.spectra);
    const float loudest = *std::max_element(powers.begin(), powers.end());
    const float threshold = std::max(least_power, least_over_noise * power_of(example.noise));
    // With so little above the noise, nothing tells the word from the rest.
    if (loudest < 2 * threshold) return {{0, example.frames.size() - 1, 1.0f}};

    std::vector<Stretch> stretches;
    for (std::size_t t = 0; t < example.frames.size(); ++t) {
        if (powers[t] < threshold) continue;
        if (stretches.empty() || example.frames[t] - example.frames[stretches.back().last] > longest_closure) {
            stretches.push_back({t, t, 0.0f});
        }
        stretches.back().last = t;
        stretches.back().strength += std::sqrt(powers[t]);
    }
    return stretches;
}

}  // namespace

FrameTable cut_out_word(const Utterance& example) {
    std::vector<Stretch> stretches = loud_stretches(example);
    const auto weaker = [](const Stretch& a, const Stretch& b) { return a.strength < b.strength; };
    const float least = least_share * std::max_element(stretches.begin(), stretches.end(), weaker)->strength;

    std::vector<Stretch> phrases;
    for (const Stretch& stretch : stretches) {
        if (stretch.strength < least) continue;
        if (phrases.empty() || example.frames[stretch.first] - example.frames[phrases.back().last] > longest_pause) {
            phrases.push_back({stretch.first, stretch.last, 0.0f});
        }
        phrases.back().last = stretch.last;
        phrases.back().strength += stretch.strength;
    }
    const Stretch& word = *std::max_element(phrases.begin(), phrases.end(), weaker);
    return example.spectra.cut(word.first - (word.first > 0), std::min(word.last + 2, example.frames.size()));
}

}  // namespace voxspan
