// From a recording as it was made to the samples that are analysed.
#pragma once

#include <cstddef>
#include <vector>

#include "voxspan/resample.hpp"

namespace voxspan {

/// A short filter is enough: its aliases reach only the top band, and are weak there.
constexpr ResamplerOptions analysis_filter{0.85, 1.15, 50.0};

struct ConditionedSignal {
    std::vector<float> samples;  ///< at the analysis rate and pre-emphasised; at least one frame of them
    double amplitude = 0.0;      ///< what they were divided by; 0 for a recording that is only digital silence
    double start = 0.0;          ///< of the samples in the recording, in seconds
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
