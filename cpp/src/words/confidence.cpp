#include "words/confidence.hpp"

#include <algorithm>
#include <cmath>

#include "signal/sums.hpp"

namespace voxspan {
namespace {

using E = const Evidence&;

constexpr Clue all_clues[] = {
    {"nearest distance", -1, [](E e) { return e.nearest.distance; }},
    {"nearest worst sound", -1, [](E e) { return e.nearest.worst_sound; }},
    {"nearest melody", -1, [](E e) { return e.nearest.melody; }},
    {"distance", -1, [](E e) { return e.consensus.distance; }},
    {"worst sound", -1, [](E e) { return e.consensus.worst_sound; }},
    {"worst syllable", -1, [](E e) { return e.consensus.worst_syllable; }},
    {"worst word", -1, [](E e) { return e.consensus.worst_word; }},
    {"vowels", -1, [](E e) { return e.consensus.vowels; }},
    {"onset", -1, [](E e) { return e.consensus.onset; }},
    {"ending", -1, [](E e) { return e.consensus.ending; }},
    {"sure mismatch", -1, [](E e) { return e.consensus.sure_mismatch; }},
    {"sure match", 1, [](E e) { return e.consensus.sure_match; }},
    {"melody", -1, [](E e) { return e.consensus.melody; }},
    {"key", 0, [](E e) { return e.nearest.key; }},
    {"stretch", 0, [](E e) { return e.consensus.stretch; }},
    {"warping", -1, [](E e) { return e.consensus.warping; }},
    {"certainty", 0, [](E e) { return e.consensus.certainty; }},
    {"the takes' certainty", 0, [](E e) { return e.consensus.pattern_certainty; }},
    {"spectral distance", -1, [](E e) { return e.fit.distance; }},
    {"worst spectral distance", -1, [](E e) { return e.fit.worst_distance; }},
    {"second spectral distance", -1, [](E e) { return e.second_distance; }},
    {"spectral warping", -1, [](E e) { return e.fit.warping; }},
    {"spectral stretch", 0, [](E e) { return e.fit.stretch; }},
    {"coverage", 1, [](E e) { return e.fit.coverage; }},
    {"clarity", 0, [](E e) { return e.fit.clarity; }},
    {"advantage", 0, [](E e) { return e.fit.advantage; }},
    {"spread", 0, [](E e) { return e.spread.distance; }},
    {"spread of the worst sound", 0, [](E e) { return e.spread.worst_sound; }},
    {"spread of the worst word", 0, [](E e) { return e.spread.worst_word; }},
    {"spread of the onset", 0, [](E e) { return e.spread.onset; }},
    {"spread of the ending", 0, [](E e) { return e.spread.ending; }},
    {"spread of the melody", 0, [](E e) { return e.spread.melody; }},
    {"spread of the key", 0, [](E e) { return e.spread.key; }},
    {"spread of the spectra", 0, [](E e) { return e.spread.spectra; }},
    {"log power before", 0, [](E e) { return std::log(e.before + 0.01f); }},
    {"log power after", 0, [](E e) { return std::log(e.after + 0.01f); }},
    {"log noise", 0, [](E e) { return std::log(e.noise + 0.001f); }},
    {"alone", 0, [](E e) { return float(e.agreeing == 1); }},
    {"share of the consensus", 0, [](E e) { return 1 / float(e.agreeing); }},
    {"log takes", -1, [](E e) { return std::log(float(e.takes)); }},
    {"log length", 0, [](E e) { return std::log(std::min(float(e.steps), 40.0f)); }},
};
constexpr std::size_t clue_count = std::size(all_clues), unit_count = 24;

/// tools/training/confidence.py fits these.
constexpr struct {
    float least[clue_count], most[clue_count];  // beyond the range that was fitted, a clue says no more
    struct {
        float weights[clue_count], bias, share;
    } units[unit_count];
    float direct[clue_count], bias;
    float spectral[clue_count], spectral_bias;  // a linear model without the network's clues
} fitted =
#include "words/fitted/confidence.inc"
    ;

}  // namespace

Span<const Clue> clues() { return {all_clues, clue_count}; }

// direct'x + bias + the sum of share tanh(weights'x + bias) over the units. Shares are positive, and each weight has
// the sign of its clue's sense, so a worse match can never be trusted more.
float log_odds(const Evidence& evidence) {
    float x[clue_count];
    for (std::size_t k = 0; k < clue_count; ++k)
        x[k] = std::clamp(all_clues[k].of(evidence), fitted.least[k], fitted.most[k]);
    const auto along = [&](const float* factors) {
        return sum_of(clue_count, [&](std::size_t k) { return factors[k] * x[k]; });
    };
    float odds = along(fitted.direct) + fitted.bias;
    for (const auto& unit : fitted.units) odds += unit.share * std::tanh(along(unit.weights) + unit.bias);
    // Any part of a whistle is like some part of it, so it must all be there.
    if (!evidence.is_speech)
        odds = std::min(along(fitted.spectral) + fitted.spectral_bias, 30.0f * (evidence.fit.coverage - 0.85f));

    // A recording of one word that leaves a syllable over says a longer word, however well the rest fits.
    odds = std::min(odds, 30.0f * (0.3f - evidence.leftover));
    // An example that the noise buries is close to anything, silence too. It must beat the background itself.
    return std::min(odds, 20.0f * (evidence.fit.advantage - 0.05f));
}

}  // namespace voxspan
