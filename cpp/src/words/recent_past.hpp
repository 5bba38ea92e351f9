#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "words/spectrum_stream.hpp"

namespace voxspan {

/// The last few seconds of a stream's spectra, and the noise and level that they show. It does not allocate.
class RecentPast {
public:
    /// @param longest_window  in frames
    explicit RecentPast(std::size_t longest_window);

    void add(const SpectrumStream::Frame& frame);
    void clear() { count_ = 0; }

    /// The number of frames since the stream began.
    std::size_t now() const { return count_; }

    /// Copies the frames from `first` on into `spectra`, scaled so that their speech is at
    /// level 1, and returns the noise on that scale. Returns nothing if those frames hold only noise.
    std::optional<Spectrum> window(std::size_t first, FrameTable& spectra);

    void visit(Archive& archive);

private:
    const SpectrumStream::Frame& frame(std::size_t t) const { return frames_[t % frames_.size()]; }
    double power(std::size_t t) const { return powers_[t % powers_.size()]; }
    std::size_t back(std::size_t frames) const { return count_ - std::min(count_, frames); }
    Spectrum noise(double unit);

    std::size_t count_ = 0;
    std::vector<SpectrumStream::Frame> frames_;
    std::vector<double> powers_;
    std::vector<std::pair<double, std::size_t>> ranked_;
    std::vector<float> levels_;
};

}  // namespace voxspan
