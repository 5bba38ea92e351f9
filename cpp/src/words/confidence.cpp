#include "words/confidence.hpp"

#include <algorithm>
#include <cmath>

namespace voxspan {

// A logistic regression of enrolled words against the same speakers' other words and against read speech, fitted on
// quiet and noisy streams together; docs/listening.md says on what. Noise raises the distances and lowers the clarity,
// which is how one scale serves both; the clarity's weight is lowered from the fit, which was too wary in noise.
// No term depends on the other words, so neither does the threshold.
float confidence(const Fit& best, const std::optional<SecondOpinion>& second) {
    // Beyond the ranges that were fitted, a longer or slower word, or a more erratic speaker, earns no more trust.
    constexpr float longest = 100.0f, slowest = 0.4f, usual_spread = 1.3f, widest_spread = 2.0f;
    float log_odds = 11.55f - 5.3f * best.distance - 4.4f * best.worst_distance - 8.8f * best.warping +
                     4.35f * std::min(best.stretch, slowest) + 1.52f * best.clarity +
                     1.2f * std::log(std::min(float(best.example_frames), longest));
    if (second) {
        log_odds +=
            2.6f * (std::min(second->spread, widest_spread) - usual_spread) - 6.2f * (second->distance - best.distance);
    }
    // A recording of one word that leaves a syllable over says a longer word, however well the rest fits.
    log_odds = std::min(log_odds, 30.0f * (0.3f - best.leftover));
    // An example that the noise buries is close to anything, silence too. It must beat the background itself.
    log_odds = std::min(log_odds, 20.0f * (best.advantage - 0.25f));
    return 1 / (1 + std::exp(-log_odds));
}

}  // namespace voxspan
