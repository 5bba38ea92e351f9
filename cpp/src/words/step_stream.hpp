#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "words/embedder.hpp"
#include "words/intake.hpp"
#include "words/spectrum_stream.hpp"

namespace voxspan {

/// Turns a stream of samples into steps, with no allocation. It takes the same groups of frames as a SpectrumStream,
/// and is never ready for one before that is.
class StepStream {
public:
    static constexpr std::size_t group = SpectrumStream::group / step_frames;

    /// @param most_samples  in one block
    /// @param extra_steps   of silence, that come out after the end of the signal
    StepStream(std::size_t sample_rate, std::size_t most_samples, std::size_t extra_steps);

    void push(Signal block) { intake_.push(block, samples_); }
    void flush();

    /// Takes the next group of frames, and returns the steps that then come out; nothing until more samples come.
    /// They are valid until the next call.
    std::optional<Span<const Step>> next();

    /// The number of steps that the network has been given.
    std::size_t heard() const { return embedder_.heard(); }

    void reset();

    /// Only once `next` has run dry, and not after `flush`.
    void visit(Archive& archive);

private:
    std::size_t extra_steps_;
    Intake intake_;
    Embedder embedder_{group};
    std::vector<double> samples_;  // from the next frame's start on
};

}  // namespace voxspan
