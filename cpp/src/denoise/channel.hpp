#pragma once

#include <cstddef>
#include <vector>

#include "denoise/noise_tracker.hpp"
#include "denoise/offset.hpp"

namespace voxspan::denoising {

/// Denoises one channel a hop at a time.
///
/// The signal is taken to follow silence. Each new hop then completes one frame for the noise tracker, which whitens an
/// earlier one; that completes the context of a frame before it; and that frame's first hop is finished.
class Channel {
public:
    /// Output lies this many hops behind input.
    static constexpr std::size_t lag = Denoising::hops_a_frame - 1 + NoiseTracker::delay + Denoising::context;

    Channel(const Layout& layout, NoiseTracker tracker);

    /// Takes x[0], x[stride] ... : `count` samples.
    void append(const double* x, std::size_t count, std::size_t stride);

    /// Works through `hops` hops that were appended, and returns as many finished ones. They last until the next call.
    /// @param heard  how many of their samples belong to the signal, and not to the silence after it
    Signal advance(const Layout& layout, std::size_t hops, std::size_t heard, float strength,
                   const Execution& execution);

    /// The samples that were appended and not yet worked through.
    std::size_t waiting() const { return input_.size() - held_; }

    void visit(Archive& archive);

private:
    void centre(std::size_t hop, std::size_t hops, std::size_t heard);
    void whiten(const Layout& layout, std::size_t hops, std::size_t heard, const Execution& execution);
    void subtract_noise(const Layout& layout, std::size_t hops, float strength, const Execution& execution);

    std::size_t held_;  // samples in `lag` hops
    Offset offset_;
    NoiseTracker tracker_;
    std::vector<double> input_;     // from the first sample that is not finished
    std::vector<double> centred_;   // its whole hops, less the offset
    std::vector<double> overlap_;   // what earlier frames take from those samples
    std::vector<float> whitened_;   // the frames before and in the next frame's context, a row each
    std::vector<double> finished_;  // holds the result of `advance`
};

}  // namespace voxspan::denoising
