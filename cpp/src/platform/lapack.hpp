// The core's only door to LAPACK.
#pragma once

#include <vector>

#include "voxspan/matrix.hpp"

namespace voxspan::lapack {

/// The routines that the core calls, with the signatures of scipy.linalg.cython_lapack.
struct Routines {
    void (*dgesvd)(char* jobu, char* jobvt, int* m, int* n, double* a, int* lda, double* s, double* u, int* ldu,
                   double* vt, int* ldvt, double* work, int* lwork, int* info);
};

/// Defined by whoever links the core: lapack_linked.cpp for a C++ program, src/lapack.cpp for the extension.
const Routines& routines();

/// Values in falling order, and the unit vector that goes with each.
struct Spectrum {
    std::vector<double> values;
    Matrix vectors;  ///< row k goes with values[k]
};

/// The singular values and right singular vectors of a matrix with at least as many rows as columns.
/// @throws std::runtime_error if LAPACK reports a failure
Spectrum right_singular_pairs(const Matrix& tall);

}  // namespace voxspan::lapack
