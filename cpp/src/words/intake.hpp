#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "platform/archive.hpp"
#include "voxspan/resample.hpp"

namespace voxspan {

/// Brings a stream to the rate at which it is analysed. Once it has had its longest block, it does not allocate.
class Intake {
public:
    Intake(std::size_t from, std::size_t to, const ResamplerOptions& filter)
        : fresh_(from, to, filter), resampler_(fresh_) {}

    /// Appends the samples that the block completes.
    void push(Signal block, std::vector<double>& output) {
        if (block.empty()) return;
        // The resampler starts from silence, so an offset would begin the stream with a click.
        const double offset = *(offset_ = offset_.value_or(block[0]));
        block_.resize(block.size());
        std::transform(block.begin(), block.end(), block_.begin(), [=](double sample) { return sample - offset; });
        resampler_.push(block_, output);
    }

    void flush(std::vector<double>& output) { resampler_.flush(output); }

    void reset() {
        resampler_ = fresh_;
        offset_.reset();
    }

    void visit(Archive& archive) { archive(resampler_, offset_); }

private:
    Resampler fresh_, resampler_;
    std::vector<double> block_;
    std::optional<double> offset_;  // the stream's first sample
};

}  // namespace voxspan
