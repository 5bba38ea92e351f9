// Telling sound from background by frame energy, which costs far less than a frame's spectrum.
#pragma once

#include <cstddef>
#include <vector>

#include "voxspan/span.hpp"

namespace voxspan {

/// Frames are numbered by their start, in hops. Neither list is empty.
struct Activity {
    std::vector<std::size_t> near_sound;  ///< frames in or close to anything that rises above the background
    std::vector<std::size_t> quiet;       ///< a sample of the quietest frames
    float pause_evidence;                 ///< from 0 to 1: how surely the quiet frames are pauses, not faint speech
    float contrast;                       ///< the loudest frame's energy over the background's
};

Activity survey_activity(Span<const float> samples);

}  // namespace voxspan
