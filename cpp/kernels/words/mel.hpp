#pragma once

#include "kernels/simd/table.hpp"

namespace voxspan::kernels::words {

/// The power in triangular bands, which is what the network is shown. Nothing here allocates.
struct Mel {
    static constexpr std::size_t frame_length = 512;
    static constexpr std::size_t bins = frame_length / 2 + 1;
    static constexpr std::size_t bands = 64;

    /// Between two edges, a bin's power is shared by the band that falls there and the band that rises.
    struct Tables {
        float window[frame_length];
        float roots[2 * frame_length];  ///< as a Fourier transform takes them
        std::size_t edges[bands + 2];   ///< the first bin past each
        float rising[bins];             ///< the share of the band that rises
    };

    /// @param starts  where in `samples` each frame starts
    /// @param powers  (count, bands)
    void (*powers)(const float* samples, const std::size_t* starts, std::size_t count, const Tables& tables,
                   float* powers);
};

}  // namespace voxspan::kernels::words
