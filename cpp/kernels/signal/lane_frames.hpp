// Frames of a signal, one frame a lane.
#pragma once

#include "kernels/signal/frames.hpp"
#include "kernels/simd/lanes.hpp"

namespace voxspan::kernels::VOXSPAN_ISA {

/// x[i] = (frames[0][i], frames[1][i], ...)
template <class Lanes>
void interleave(const Scalar<Lanes>* const* frames, size_t length, Lanes* x) {
    for (size_t i = 0; i < length; ++i) {
        Lanes gathered{};
        for (size_t lane = 0; lane < lane_count<Lanes>; ++lane) gathered[lane] = frames[lane][i];
        x[i] = gathered;
    }
}

/// Puts frame `first + lane` into each lane of x[0 ... length). Lanes past the last frame get zeros.
template <class Lanes>
void gather_frames(const Frames<Scalar<Lanes>>& frames, size_t first, Lanes* x) {
    constexpr size_t lanes = lane_count<Lanes>;
    const size_t hop = frames.hop;
    if (first + lanes <= frames.count && (first + lanes - 1) * hop + frames.length <= frames.size) {
        const Scalar<Lanes>* starts[lanes];
        for (size_t lane = 0; lane < lanes; ++lane) starts[lane] = frames.samples + (first + lane) * hop;
        interleave(starts, frames.length, x);
        return;
    }
    for (size_t i = 0; i < frames.length; ++i) x[i] = Lanes{};
    for (size_t lane = 0; lane < lanes && first + lane < frames.count; ++lane) {
        const size_t start = (first + lane) * hop;
        for (size_t i = 0; i < frames.length && start + i < frames.size; ++i) x[i][lane] = frames.samples[start + i];
    }
}

}  // namespace voxspan::kernels::VOXSPAN_ISA
