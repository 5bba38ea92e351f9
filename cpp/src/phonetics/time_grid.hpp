#pragma once

#include <cstddef>
#include <vector>

#include "phonetics/analyser.hpp"
#include "platform/archive.hpp"

namespace voxspan::phonetics {

/// Turns the analyser's rows into a track at the caller's time step, linearly between frames.
///
/// The pooled method always tracks at its own step, so that a formant at a given time is the same for any other.
class TimeGrid {
public:
    TimeGrid(const Framing& framing, std::size_t count, double time_step);

    /// Continues with the next frames.
    void add(const std::vector<Row>& rows);

    /// The points since the last call.
    FormantTrack take();

    /// Only just after `take`.
    void visit(Archive& archive);

private:
    std::size_t count_;
    double first_time_, time_step_, frames_per_step_;
    std::size_t frames_seen_ = 0;
    std::size_t points_taken_ = 0;
    Row previous_;
    std::vector<Row> points_;
};

}  // namespace voxspan::phonetics
