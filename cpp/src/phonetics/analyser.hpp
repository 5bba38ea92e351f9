// What the two methods of tracking have in common.
#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <memory>
#include <vector>

#include "voxspan/formants.hpp"

namespace voxspan::phonetics {

/// The formants of one frame, in Hz.
struct Row {
    static constexpr double none = std::numeric_limits<double>::quiet_NaN();
    using Values = std::array<double, FormantOptions::max_count>;

    Values frequencies{none, none, none, none};
    Values bandwidths = frequencies;
    Values deviations = frequencies;
    bool voiced = false;
};

/// Frames in samples at the analysis rate. A long recording is analysed in blocks that know nothing of each other,
/// each with some frames of context on both sides.
struct Framing {
    std::size_t length, hop;
    std::size_t block, context;  ///< in frames
};

class Analyser {
public:
    virtual ~Analyser() = default;
    virtual Framing framing() const = 0;
    /// Rows for `count` frames of `x` from frame `first` on; the rest of it is context. It is at least 30 ms long.
    virtual std::vector<Row> analyse(Signal x, std::size_t first, std::size_t count,
                                     const Execution& execution) const = 0;
};

/// @param band  the highest frequency that the recording holds
std::unique_ptr<Analyser> pooled_analyser(double band, const FormantOptions& options);
std::unique_ptr<Analyser> paper_analyser(double band, const FormantOptions& options);

}  // namespace voxspan::phonetics
