// The tracker's costs and variances. Costs act as negative log probabilities, and deviations are in log frequency.
#pragma once

#include "phonetics/prior.hpp"

namespace voxspan::phonetics {

/// Every field is a positive float. tools/training/tuning.py fits them, and lists them in this order.
struct Tuning {
    // A reading of one frame.
    float prior_weight[chosen_formants];  ///< of the network's cost for each formant's place
    float bandwidth_cost;                 ///< for each kilohertz of a formant's bandwidth
    float buried_cost;                    ///< of a pole that is all noise
    float skipping;                       ///< of passing over a pole with no bandwidth
    float sharp_bandwidth;                ///< in Hz; at this, that cost has fallen to 1 / e
    float guess_cost[chosen_formants];    ///< of putting a formant where the network does, with no pole there

    // The path.
    float jump_cost[chosen_formants];  ///< for a change of 1 in log frequency from one frame to the next
    float temperature;                 ///< a reading whose best path costs this much more has 1 / e of the weight

    // The value. The poles' mean and the network's peak are averaged by their variances, and then smoothed.
    float breadth_deviation;                 ///< for each unit of bandwidth over frequency
    float spacing_deviation;                 ///< for each unit of pitch over frequency: harmonics pull a pole
    float buried_deviation;                  ///< of a pole that is all noise
    float least_deviation;                   ///< of any pole
    float peak_deviation[chosen_formants];   ///< of the network's sharpest peak
    float peak_variance;                     ///< the share of a peak's further variance that counts
    float drift_deviation[chosen_formants];  ///< from one frame to the next

    // What is reported of the variance, beside the smoother's.
    float shared_variance;                  ///< the share of a frame's own that its neighbours have too
    float disagreement_variance;            ///< the share of the other readings' spread
    float doubt_variance[chosen_formants];  ///< the share of the network's doubt
};

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"  // the fitted numbers are flat lists
inline constexpr Tuning fitted_tuning =
#include "phonetics/fitted/tuning.inc"
    ;
#pragma GCC diagnostic pop

}  // namespace voxspan::phonetics
