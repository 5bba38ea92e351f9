#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "denoising/layout.hpp"
#include "platform/archive.hpp"
#include "voxspan/execution.hpp"

namespace voxspan::denoising {

/// Follows the spectrum of the noise through a signal, and whitens its frames with it.
///
/// The kernel keeps the estimate. This class decides which frames it may learn from, and how far to believe it.
class NoiseTracker {
public:
    /// Each frame is whitened with what is known this many frames later.
    static constexpr std::size_t delay = 3;

    /// @param sample  the noise alone, at least a frame of it; or nothing
    NoiseTracker(const Layout& layout, Signal sample, const Execution& execution);

    /// Takes the next frame, and whitens the one `delay` before it.
    /// @param heard  false if the frame reaches past the signal's end, and so says nothing of the noise
    void push(const Layout& layout, const double* power, float voicing, bool heard, float* whitened);

    void visit(Archive& archive);

private:
    Denoising::Noise noise();
    double* power_of(std::size_t frames_ago);
    void begin(const double* power, double evidence);
    void learn(const Layout& layout, float voicing);
    double unvoiced(float voicing);
    bool is_drone();

    std::size_t row_;
    std::vector<double> noise_;   // the arrays of Denoising::Noise, one after another
    std::vector<double> recent_;  // the powers of the last delay + 1 frames, as a ring
    std::size_t frames_ = 0;
    std::size_t sounding_ = 0;  // frames since the last digital silence that was passed over
    std::size_t learnt_ = 0;    // frames that the estimate has taken
    std::array<float, 4> voicings_{};
    double stretch_ = 0;             // unvoiced frames in the stretch that Noise::least covers
    double best_evidence_ = 0;       // the most that the estimate has rested on
    double quiet_level_ = 0;         // of the quietest sound lately
    std::size_t quiet_frames_ = 0;   // at that level in all
    std::size_t louder_frames_ = 0;  // since the last of them
};

}  // namespace voxspan::denoising
