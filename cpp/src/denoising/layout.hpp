#pragma once

#include <cstddef>
#include <vector>

#include "kernels/denoising/denoising.hpp"
#include "voxspan/span.hpp"

namespace voxspan::denoising {

using kernels::denoising::Denoising;

/// The frames of one sample rate, and their tables.
class Layout {
public:
    explicit Layout(std::size_t sample_rate);

    std::size_t hop() const { return hop_; }
    std::size_t length() const { return Denoising::hops_a_frame * hop_; }
    Denoising::Transform transform() const;

    /// `count` frames from hop `first` of `x` on. They must lie within it.
    kernels::Frames<double> frames(Signal x, std::size_t first, std::size_t count) const {
        return {x.data() + first * hop_, x.size() - first * hop_, count, length(), hop_};
    }

private:
    std::size_t hop_;
    std::vector<float> window_, roots_;
};

}  // namespace voxspan::denoising
