// From a recording as it was made to the samples that are analysed.
#pragma once

#include <cstddef>
#include <vector>

#include "voxspan/resample.hpp"

namespace voxspan {

struct ConditionedSignal {
    std::vector<float> samples;  ///< at the analysis rate and pre-emphasised; at least one frame of them
    double amplitude = 0.0;      ///< what they were divided by; 0 for a recording that is only digital silence
};

/// Removes digital silence from both ends, the mean and the level, so that none of them can change an answer.
class Conditioner {
public:
    explicit Conditioner(std::size_t sample_rate);
    ConditionedSignal operator()(Signal x, const Execution& execution) const;

private:
    std::size_t sample_rate_;
    Resampler resampler_;
};

}  // namespace voxspan
