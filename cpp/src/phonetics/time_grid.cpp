#include "phonetics/time_grid.hpp"

#include <algorithm>
#include <cmath>

#include "phonetics/frames.hpp"

namespace voxspan::phonetics {
namespace {

/// Beside a pause, a point takes the values of the nearer frame.
Row between(const Row& before, const Row& after, double share) {
    Row row = share < 0.5 ? before : after;
    const auto blend = [share](double& value, double first, double second) {
        if (!std::isnan(first + second)) value = (1 - share) * first + share * second;
    };
    blend(row.voice.pitch, before.voice.pitch, after.voice.pitch);
    if (before.voice.intensity != Voice::silence && after.voice.intensity != Voice::silence)
        blend(row.voice.intensity, before.voice.intensity, after.voice.intensity);
    for (const auto field : {&Row::frequencies, &Row::bandwidths, &Row::deviations}) {
        for (std::size_t k = 0; k < FormantOptions::max_count; ++k) {
            blend((row.*field)[k], (before.*field)[k], (after.*field)[k]);
        }
    }
    return row;
}

}  // namespace

TimeGrid::TimeGrid(const Framing& framing, std::size_t count, double time_step)
    : count_(count),
      first_time_(double(framing.length) / 2 / rate),
      time_step_(time_step),
      frames_per_step_(time_step / (double(framing.hop) / rate)) {}

void TimeGrid::add(const std::vector<Row>& rows) {
    constexpr double rounding = 1e-6;  // in frames: a point this close to a frame is on it
    for (const Row& row : rows) {
        for (;;) {
            const double behind = double(frames_seen_) - double(points_taken_ + points_.size()) * frames_per_step_;
            if (behind < -rounding) break;
            points_.push_back(behind < rounding ? row : between(previous_, row, 1 - behind));
        }
        previous_ = row;
        ++frames_seen_;
    }
}

FormantTrack TimeGrid::take() {
    const std::size_t size = points_.size();
    const Matrix zeros(size, count_);
    FormantTrack track{time_step_, {}, zeros, zeros, zeros, {}, {}, {}, zeros};
    for (std::size_t t = 0; t < size; ++t) {
        track.times.push_back(first_time_ + double(points_taken_ + t) * time_step_);
        std::copy_n(points_[t].frequencies.begin(), count_, track.frequencies.row(t).begin());
        std::copy_n(points_[t].bandwidths.begin(), count_, track.bandwidths.row(t).begin());
        std::copy_n(points_[t].deviations.begin(), count_, track.deviations.row(t).begin());
        std::copy_n(points_[t].alternatives.begin(), count_, track.alternatives.row(t).begin());
        track.voiced.push_back(!std::isnan(points_[t].voice.pitch));
        track.pitch.push_back(points_[t].voice.pitch);
        track.intensity.push_back(points_[t].voice.intensity);
    }
    points_taken_ += size;
    points_.clear();
    return track;
}

void TimeGrid::visit(Archive& archive) {
    archive(frames_seen_, points_taken_);
    archive(previous_.frequencies, previous_.bandwidths, previous_.deviations, previous_.alternatives,
            previous_.voice.pitch, previous_.voice.intensity);
    archive.expect(std::abs(double(points_taken_) * frames_per_step_ - double(frames_seen_)) <= frames_per_step_ + 2);
}

}  // namespace voxspan::phonetics
