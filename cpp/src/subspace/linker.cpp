#include "subspace/linker.hpp"

#include <algorithm>
#include <cmath>

#include "platform/require.hpp"
#include "signal/sums.hpp"

namespace voxspan {
namespace {

/// Below this share of the largest singular value, a vector of the Gram matrix is rounding error.
constexpr double rank_tolerance = 1e-7;

double cosine_of(Degrees angle) { return std::cos(angle.value * pi / 180.0); }

}  // namespace

Linker::Linker(std::size_t dimension, Degrees max_angle, double negligible)
    : dimension_(dimension),
      min_cosine_(cosine_of(max_angle)),
      negligible_(negligible),
      previous_(dimension, dimension),
      tracks_(dimension),
      extended_(dimension) {
    require(0.0 < max_angle.value && max_angle.value < 45.0, "max_angle must be above 0 and below 45 degrees, not ",
            max_angle.value);
}

void Linker::add(const SubspaceFrames& frames) {
    const double* previous = previous_.data();
    for (std::size_t t = 0; t < frames.values.rows(); ++t) {
        const double* vectors = &frames.vectors(t * dimension_, 0);
        add_frame(frames.values.row(t), vectors, previous);
        previous = vectors;
    }
    previous_ = Matrix({previous, previous_.size()}, dimension_);
}

void Linker::add_frame(Span<const double> values, const double* vectors, const double* previous) {
    const std::size_t m = dimension_;
    for (std::size_t k = 0; k < m && values[k] > rank_tolerance * values[0]; ++k) {
        const Span<const double> v(vectors + k * m, m);
        Track& track = extended_[k];
        if (const Partner partner = find_partner(v, k, previous); partner.track) {
            std::swap(track, *partner.track);
            track.gain = std::copysign(values[k], track.gain * partner.cosine);
        } else {
            track.birth = frame_ * m + k;
            track.energy = 0.0;
            track.gain = values[k];
        }
        track.energy += values[k] * values[k];
        const auto row = track.rows.insert(track.rows.end(), v.begin(), v.end());
        std::for_each(row, track.rows.end(), [gain = track.gain](double& entry) { entry *= gain; });
    }
    for (Track& unmatched : tracks_) retire(unmatched);
    tracks_.swap(extended_);
    ++frame_;
}

// The squared cosines to an orthonormal basis sum to 1, so the search can stop once too little is left for a partner.
// It works outwards from the vector's own rank, near which most of that sum lies.
Linker::Partner Linker::find_partner(Span<const double> vector, std::size_t rank, const double* previous) {
    double unexplained = 1.0;
    for (std::size_t step = 0; step < 2 * dimension_ && unexplained > min_cosine_ * min_cosine_; ++step) {
        const std::size_t candidate = step % 2 ? rank + (step + 1) / 2 : rank - step / 2;
        if (candidate >= dimension_) continue;  // below 0 wraps round to here too
        const double cosine = dot(vector, {previous + candidate * dimension_, dimension_});
        if (std::abs(cosine) > min_cosine_ && !tracks_[candidate].rows.empty()) return {&tracks_[candidate], cosine};
        unexplained -= cosine * cosine;
    }
    return {};
}

void Linker::retire(Track& track) {
    if (track.rows.empty()) return;
    if (track.energy < negligible_) {
        discarded_energy_ += track.energy;
    } else {
        ended_.emplace_back(track.birth,
                            Trajectory{track.birth / dimension_, track.energy, Matrix(track.rows, dimension_)});
    }
    track.rows.clear();
}

std::vector<Trajectory> Linker::finish() {
    for (Track& track : tracks_) retire(track);
    std::sort(ended_.begin(), ended_.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
    std::vector<Trajectory> family;
    family.reserve(ended_.size());
    for (auto& [birth, trajectory] : ended_) family.push_back(std::move(trajectory));
    return family;
}

}  // namespace voxspan
