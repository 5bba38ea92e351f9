#pragma once

#include <algorithm>
#include <cstddef>

#include "platform/archive.hpp"
#include "signal/sums.hpp"
#include "voxspan/span.hpp"

namespace voxspan::denoising {

/// Follows a signal's DC offset. The gains must not see it: they would switch it on and off with the speech, and thump.
class Offset {
public:
    /// Writes the next hop less the offset. Digital silence has none, and says nothing of it.
    void subtract(Signal hop, double* centred) {
        if (std::all_of(hop.begin(), hop.end(), [](double sample) { return sample == 0; })) {
            std::fill_n(centred, hop.size(), 0.0);
            return;
        }
        const int count = int(hop.size());
        const double mean = sum_of(hop.size(), [&](std::size_t i) { return hop[i]; }) / count;
        const double before = hops_ == 0 ? mean : level_;
        hops_ = std::min(hops_ + 1, memory);
        level_ = before + (mean - before) / double(hops_);
        // A step between hops would reach into every band.
        const double slope = (level_ - before) / count;
        for (int i = 0; i < count; ++i) centred[i] = hop[i] - (before + slope * i);
    }

    void visit(Archive& archive) {
        archive(level_, hops_);
        archive.expect(hops_ <= memory);
    }

private:
    /// In hops. What changes faster than about 0.3 Hz is sound.
    static constexpr std::size_t memory = 64;

    double level_ = 0;
    std::size_t hops_ = 0;
};

}  // namespace voxspan::denoising
