// The first steps after a diffuse or very wide prior, where the kernels' recursions would lose every digit.
//
// The wide part of the covariance is kept as a factor, and each measurement that sees it moves one of its columns into
// the ordinary part without subtracting anything large. In the limit this is Koopman's exact diffuse filter.
#pragma once

#include "voxspan/statespace.hpp"

namespace voxspan {

/// What is known before any data. Its `opening` is zero if the kernels can start at once.
FilterState initial_state(const StateSpaceModel& model);

/// Conditions on one step's outputs, of which any may be missing.
void observe(const StateSpaceModel& model, const double* y, FilterState& state, const Execution& execution);

/// Moves a filtered state one step on, and ends the opening if nothing is wide any more.
void predict(const StateSpaceModel& model, FilterState& state);

/// Both parts of the covariance together; infinite where a diffuse part remains.
Matrix whole_covariance(const StateSpaceModel& model, const FilterState& state);

/// @throws std::invalid_argument if a diffuse part remains
void require_determined(const StateSpaceModel& model, const FilterState& state);

struct SmoothedStep {
    Matrix mean;  ///< (p, 1)
    Matrix covariance;
    Matrix lag_one;
    Matrix gain;  ///< how the mean follows the next one
};

/// The smoothed state, from the filtered one and the next smoothed one (Rauch, Tung and Striebel).
SmoothedStep smooth_step(const StateSpaceModel& model, FilterState filtered, const SmoothedStep& next,
                         const Execution& execution);

}  // namespace voxspan
