#pragma once

#include "voxspan/span.hpp"

namespace voxspan::phonetics {

/// The pitch at a frame's middle, as the mean of its first harmonics' instantaneous frequencies over three periods,
/// or 80 samples if that is more.
/// @param pitch  within some percent, in cycles a sample, as the result is
float instantaneous_pitch(Span<const float> frame, float pitch);

}  // namespace voxspan::phonetics
