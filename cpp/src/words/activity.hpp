// Telling sound from background by frame energy, which costs far less than a frame's spectrum.
#pragma once

#include <cstddef>
#include <vector>

#include "voxspan/span.hpp"

namespace voxspan {

/// Frames are numbered by their start, in hops.
std::vector<float> frame_energies(Span<const float> samples);

/// The value that 100 ms of frames reach, or a third of them if that is fewer. A click or a knock does not move it.
/// It reorders the values, as the next does.
float sustained_peak(Span<float> values);

/// The mean power of the loudest 120 ms, in which no click counts for much more than the speech around it.
float loudest_power(Span<float> powers);

/// The quietest part of a recording.
struct Floor {
    float energy;
    std::vector<std::size_t> frames;  ///< a sample of it; never empty
    float pause_evidence;             ///< from 0 to 1: how surely those frames are pauses, not faint speech
};

/// Finds the floor among the frames that have at least the energy `least`, which must not be above `peak`.
Floor find_floor(const std::vector<float>& energies, float least, float peak);

/// The frames in or close to anything that rises above the floor, in order; never none.
std::vector<std::size_t> frames_near_sound(const std::vector<float>& energies, const Floor& floor, float peak);

}  // namespace voxspan
