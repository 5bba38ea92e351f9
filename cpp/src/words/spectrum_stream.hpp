#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "platform/archive.hpp"
#include "words/bands.hpp"
#include "words/intake.hpp"

namespace voxspan {

/// Turns a stream of samples into log-subspace spectra, a group of frames at a time, with no allocation.
class SpectrumStream {
public:
    static constexpr std::size_t group = 8;
    /// Powers at the signal's own level, which single precision could not span.
    using Frame = std::array<double, band_count>;

    explicit SpectrumStream(std::size_t sample_rate);

    /// Takes up to `most_samples()` more samples.
    void push(Signal block);
    std::size_t most_samples() const { return most_samples_; }

    /// Ends the signal, so that its last frames can come out as a smaller group.
    void flush();

    /// The next group of frames; empty until more samples come. It is valid until the next call.
    Span<const Frame> next();

    void reset();

    /// Only with less than two groups waiting, and not after `flush`.
    void visit(Archive& archive);

private:
    void condition();

    std::size_t most_samples_;
    Intake intake_;
    std::vector<double> resampled_;
    std::vector<double> samples_;  // pre-emphasised, from the next frame's start on
    std::array<Frame, group> frames_;
    double last_input_ = 0.0, last_output_ = 0.0;
    bool ended_ = false;
};

}  // namespace voxspan
