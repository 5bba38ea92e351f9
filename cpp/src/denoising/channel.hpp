#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "denoising/noise_tracker.hpp"
#include "denoising/offset.hpp"

namespace voxspan::denoising {

/// Denoises one channel a hop at a time.
///
/// The signal is taken to follow silence. Each new hop then completes one frame for the noise tracker, which whitens an
/// earlier one; that completes the context of a frame before it; and that frame's first hop is finished.
class Channel {
public:
    /// Output lies this many hops behind input.
    static constexpr std::size_t lag = Denoising::hops_a_frame - 1 + NoiseTracker::delay + Denoising::context;

    /// Takes a finished hop, and its place among the samples of one `advance`. Any thread may call it, one at a time.
    using Sink = std::function<void(std::size_t start, Signal hop)>;

    Channel(const Layout& layout, NoiseTracker tracker);

    /// Takes x[0], x[stride] ... : `count` samples.
    void append(const double* x, std::size_t count, std::size_t stride);

    /// Works through `hops` hops that were appended, and hands as many finished ones to `sink`, in order.
    /// @param heard  how many of their samples belong to the signal, and not to the silence after it
    void advance(const Layout& layout, std::size_t hops, std::size_t heard, float strength, const Sink& sink,
                 const Execution& execution);

    /// The samples that were appended and not yet worked through.
    std::size_t waiting() const { return input_.size() - held_; }

    void visit(Archive& archive);

private:
    /// The hops of one task.
    struct Piece {
        std::size_t first, count;
    };
    using FollowUp = std::function<void()>;

    void centre(std::size_t hop, std::size_t hops, std::size_t heard);
    FollowUp analyse(const Layout& layout, Piece piece, std::size_t heard);
    FollowUp separate(const Layout& layout, Piece piece, float strength, const Sink& sink);

    std::size_t held_;  // samples in `lag` hops
    Offset offset_;
    NoiseTracker tracker_;
    std::vector<double> input_;    // from the first sample that is not finished
    std::vector<double> centred_;  // its whole hops, less the offset
    std::vector<double> overlap_;  // what earlier frames take from those samples
    std::vector<float> whitened_;  // the frames before and in the next frame's context, a row each
};

}  // namespace voxspan::denoising
