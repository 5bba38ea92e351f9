#pragma once

#include <cstddef>
#include <vector>

#include "voxspan/trajectories.hpp"

namespace voxspan {

/// Algorithm 1, a frame at a time.
class Linker {
public:
    /// @param negligible  trajectories that end with less energy than this are counted but not stored
    /// @throws std::invalid_argument unless 0 < max_angle < 45
    Linker(std::size_t dimension, Degrees max_angle, double negligible);

    /// Continues with the next frames.
    void add(const SubspaceFrames& frames);

    /// Ends the last frame's trajectories, and returns all that were stored, in order of birth.
    std::vector<Trajectory> finish();

    /// The summed energy of the trajectories that were not stored.
    double discarded_energy() const { return discarded_energy_; }

private:
    /// A trajectory that reaches the latest frame. It is idle when it has no rows.
    struct Track {
        std::size_t birth = 0;  // frame * m + rank of its first vector
        double energy = 0.0;
        double gain = 0.0;  // its last row is gain * v
        std::vector<double> rows;
    };

    struct Partner {
        Track* track = nullptr;
        double cosine = 0.0;
    };

    void add_frame(Span<const double> values, const double* vectors, const double* previous);
    Partner find_partner(Span<const double> vector, std::size_t rank, const double* previous);
    void retire(Track& track);

    std::size_t dimension_;
    double min_cosine_;
    double negligible_;
    double discarded_energy_ = 0.0;
    std::size_t frame_ = 0;
    Matrix previous_;              // the latest frame's unit vectors
    std::vector<Track> tracks_;    // by the rank of their vector in the latest frame
    std::vector<Track> extended_;  // the same for the frame being added; idle tracks lend it their buffers
    std::vector<std::pair<std::size_t, Trajectory>> ended_;  // each with its birth
};

}  // namespace voxspan
