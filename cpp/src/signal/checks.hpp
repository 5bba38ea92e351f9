// The one validator of audio.
#pragma once

#include <cstddef>

#include "platform/require.hpp"
#include "voxspan/span.hpp"

namespace voxspan {

/// Refuses NaN, infinities, and samples so large that their energy could overflow.
/// @param position  of x[0] in the signal that the message should speak of
/// @param channels  that are interleaved in x
void check_samples(Signal x, Name name, std::size_t position = 0, std::size_t channels = 1);

/// Also refuses a signal that is empty or shorter than `min_length`.
void check_signal(Signal x, Name name, std::size_t min_length);

}  // namespace voxspan
