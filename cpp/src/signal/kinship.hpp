// How the channels of a recording are related, as it goes on.
//
// Let a and b be two channels with energies Ea and Eb, and c(lag) their correlation. Their average has the energy
// (Ea + Eb + 2 c(0)) / 4, where with b moved and signed to suit a it would have the greatest |c| in place of c(0). So
//     loss = 2 (max |c| - c(0)) / (Ea + Eb)
// is the depth of the comb: 0 for channels that are in phase or unrelated, and about 1 for equal, spaced microphones.
// A delay of less than a sample leaves the greatest |c| at 0. It shows as |c(1) - c(-1)| / 2, which then counts
// instead.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "kernels/signal/filtering.hpp"
#include "voxspan/span.hpp"

namespace voxspan {

class Kinship {
public:
    /// Channels are compared at about this rate, a segment of this many samples at a time.
    static constexpr std::size_t rate = 8000, segment = 256;

    /// A channel with this many times another's energy has a talker of its own, if that is a sound and no pause's
    /// noise.
    static constexpr double nearness = 8.0, least_sound = 0.01;

    struct Pair {
        std::size_t a, b;
        bool twins = false;  ///< they are microphones that hear the same sounds about equally well, at different times
        bool bleed = false;  ///< just now, the weaker holds only a faint, late copy of the other
    };

    /// What is known after a segment.
    struct Findings {
        std::vector<Pair> pairs;
        std::vector<double> lately, now;  ///< each channel's energy a segment, over about a second and 0.1 s

        /// Whether someone is speaking close to channel a, and not to b.
        bool is_near(std::size_t a, std::size_t b) const {
            return now[a] > nearness * now[b] && now[a] > least_sound * lately[b];
        }
    };

    /// @param decimation  the recording's samples for each one that is compared
    Kinship(std::size_t channels, std::size_t decimation);

    /// Takes the next segment, interleaved. It counts as silent where it falls short.
    const Findings& hear(Signal frames);

private:
    /// Lags run from -reach to just under reach: 12 ms, or four metres.
    static constexpr std::size_t reach = 96, lags = 2 * reach;
    static_assert(lags % kernels::Filtering::lag_block == 0);

    /// For how many segments someone has been speaking close to a channel, and for how many more that counts.
    struct Turn {
        std::size_t run = 0, left = 0;
        void note(bool near);
    };

    struct Correlation {
        std::array<double, lags> lately{}, now{};
        Turn a, b;
    };

    void decimate(Signal frames, std::size_t channel);
    void compare(Pair& pair, Correlation& correlation) const;

    std::size_t channels_, decimation_;
    std::vector<std::array<double, 2>> last_sums_;
    std::vector<std::array<double, lags + segment>> slopes_;  // of each channel: the segment, after what led up to it
    std::vector<std::array<float, lags + segment>> scaled_;   // the same, over their summed magnitudes
    std::vector<double> units_;
    std::vector<Correlation> correlations_;
    Findings findings_;
};

}  // namespace voxspan
