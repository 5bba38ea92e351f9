// Telling speech from pauses, and measuring the noise in the pauses. Everything is judged against its own surroundings,
// never against the loudest sound in the recording, so a quiet speaker beside a loud one is treated alike.
#pragma once

#include <cstddef>
#include <vector>

#include "phonetics/frames.hpp"

namespace voxspan::phonetics {

enum class Sound { pause, unvoiced, voiced };

class Background {
public:
    /// @param edge  the highest bin that the recording fills
    Background(const Measurements& frames, std::size_t edge);

    Sound sound(std::size_t frame) const { return sounds_[frame]; }

    /// The power of a frame between 200 Hz and 4 kHz, as a share of the greatest within a syllable's reach.
    double prominence(std::size_t frame) const { return prominence_[frame]; }

    /// The spectrum of the noise under a frame: (bins).
    Span<const double> noise(std::size_t frame) const;

private:
    std::vector<Sound> sounds_;
    std::vector<double> prominence_;
    Matrix noises_;  // one for each stretch of frames
};

}  // namespace voxspan::phonetics
