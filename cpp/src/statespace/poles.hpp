#pragma once

#include "voxspan/matrix.hpp"

namespace voxspan {

/// A, with each eigenvalue z on or outside the unit circle moved to the radius min(0.999, 1 / |z|).
/// The eigenvectors, the angles and the other eigenvalues stay.
Matrix stabilized(Matrix A);

}  // namespace voxspan
