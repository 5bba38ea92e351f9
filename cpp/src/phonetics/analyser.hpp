// What the ways of tracking have in common.
#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <vector>

#include "phonetics/frames.hpp"
#include "voxspan/formants.hpp"

namespace voxspan::phonetics {

/// What is found in one frame. Frequencies are in Hz.
struct Row {
    static constexpr double none = std::numeric_limits<double>::quiet_NaN();
    using Values = std::array<double, FormantOptions::max_count>;

    Values frequencies{none, none, none, none};
    Values bandwidths = frequencies;
    Values deviations = frequencies;
    Values alternatives = frequencies;
    Voice voice{none, none};
};

/// Frames in samples at the analysis rate. A long recording is analysed in blocks that know nothing of each other,
/// each with some frames of context on both sides.
struct Framing {
    std::size_t length, hop;
    std::size_t block, context;  ///< in frames
};

constexpr Framing usual_framing{frame_length, hop, 800, 50};

class Analyser {
public:
    virtual ~Analyser() = default;
    virtual Framing framing() const = 0;
    /// Rows for `count` frames of `x` from frame `first` on; the rest of it is context. It is at least 30 ms long.
    virtual std::vector<Row> analyse(Signal x, std::size_t first, std::size_t count,
                                     const Execution& execution) const = 0;
};

}  // namespace voxspan::phonetics
