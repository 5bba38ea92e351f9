// The learned embedding: what is said in each 40 ms, whoever says it and whatever else is heard.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "kernels/words/mel.hpp"
#include "platform/archive.hpp"
#include "voxspan/execution.hpp"
#include "voxspan/resample.hpp"
#include "words/passage.hpp"

namespace voxspan {

using kernels::words::Mel;

/// The network hears the band up to 7.6 kHz. Its frames have the same centres as those of the spectra.
constexpr std::size_t wide_rate = 2 * analysis_rate;
constexpr std::size_t wide_hop = 2 * analysis_hop;
/// Samples that stand before a signal, so that frame t starts at t hops.
constexpr std::size_t wide_lead = Mel::frame_length / 2 - LogSubspace::frame_length;
/// Images of 8 kHz audio must lie below the faintest sound that the network is shown.
constexpr ResamplerOptions wide_filter{0.9, 1.1, 75.0};

/// Turns frames into steps. After construction it does not allocate.
class Embedder {
public:
    /// A step comes out once this many later ones have gone in.
    static constexpr std::size_t lookahead = 4;

    /// @param capacity  the most steps that go in between two calls of `run`
    explicit Embedder(std::size_t capacity);

    /// Takes frames, and silence up to a whole step.
    /// @param starts  where in `samples` each frame starts
    /// @param unit    what the samples were divided by, to fit single precision
    void add(const float* samples, Span<const std::size_t> starts, double unit);
    void add_silence(std::size_t steps);

    /// The steps that have come out. They are valid until the next call.
    Span<const Step> run();

    /// The number of steps that have gone in.
    std::size_t heard() const { return count_; }

    void reset();

    /// Only after `run`.
    void visit(Archive& archive);

private:
    /// Spectra are shown relative to the loudest frame of this many steps.
    static constexpr std::size_t level_steps = 25;

    void add_step(float* powers, double unit);

    std::size_t count_ = 0;                     // of the steps that have gone in
    std::array<double, level_steps> levels_{};  // of the latest of them, in a ring
    double reference_ = 0.0;
    std::vector<float> powers_, inputs_, past_, workspace_, outputs_;
    std::vector<Step> steps_;
};

/// A step for every four of these frames of a signal at the wide rate, with its lead.
std::vector<Step> embed(Span<const float> samples, Span<const std::size_t> frames, const Execution& execution);

}  // namespace voxspan
