// From a recording as it was made to the samples that are analysed.
#pragma once

#include <cstddef>
#include <vector>

#include "voxspan/resample.hpp"

namespace voxspan {

/// A short filter is enough: its aliases reach only the top band, and are weak there.
constexpr ResamplerOptions analysis_filter{0.85, 1.15, 50.0};

/// The samples [first, stop).
struct Extent {
    std::size_t first, stop;
};

struct ConditionedSignal {
    std::vector<float> samples;  ///< at the analysis rate and pre-emphasised; at least one frame of them
    double amplitude = 0.0;      ///< what they were divided by; 0 for a recording that is only digital silence
    double start = 0.0;          ///< of the samples in the recording, in seconds
    Signal source;               ///< the part of the recording that they were made from, which must outlive them
    std::size_t source_rate = 0;
    double mean = 0.0;         ///< of the source
    std::vector<Extent> cuts;  ///< what has been taken out of the samples, in order
};

/// Takes the cuts out of samples that are at `factor` times the analysis rate.
void cut_out(Span<const Extent> cuts, std::size_t factor, std::vector<float>& samples);

/// Removes digital silence from both ends, the mean and the level, so that none of them can change an answer.
class Conditioner {
public:
    explicit Conditioner(std::size_t sample_rate);
    ConditionedSignal operator()(Signal x, const Execution& execution) const;

    /// The same sound for the network: at the wide rate, with its lead, and long enough for every frame.
    std::vector<float> widened(const ConditionedSignal& signal, const Execution& execution) const;

private:
    std::size_t sample_rate_;
    Resampler resampler_, widener_;
};

}  // namespace voxspan
