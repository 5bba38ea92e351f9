// Telling sound from background by frame energy, which costs far less than a frame's spectrum.
#pragma once

#include <cstddef>
#include <vector>

#include "voxspan/span.hpp"

namespace voxspan {

std::size_t frame_count(Span<const float> samples);

/// Frames are numbered by their start, in hops.
std::vector<float> frame_energies(Span<const float> samples);

/// The value that 100 ms of frames reach, or a third of them if that is fewer. A click or a knock does not move it.
/// It reorders the values, as the next does.
float sustained_peak(Span<float> values);

/// The mean power of the loudest 120 ms, in which no click counts for much more than the speech around it.
float loudest_power(Span<float> powers);

/// How many times the power of its floor a sound's peak must have, for each thing that follows from that.
struct Rise {
    static constexpr float out_of_pauses = 1.25f;   ///< with less, the floor is the word itself
    static constexpr float worth_searching = 1.5f;  ///< with less, a stream holds only noise
    static constexpr float over_hiss = 1.6f;        ///< with less, a faint recording is a muted microphone's
    static constexpr float of_a_word = 2.5f;        ///< with less, it is noise or hum
};

/// The one test of steadiness: a sound that does not rise is steady.
inline bool rises(float peak, float floor, float rise) { return peak > rise * floor; }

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
