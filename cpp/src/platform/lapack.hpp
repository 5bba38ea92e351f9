// The core's only door to LAPACK.
#pragma once

#include <complex>
#include <optional>
#include <vector>

#include "voxspan/matrix.hpp"

namespace voxspan::lapack {

/// The routines that the core calls, with the signatures of scipy.linalg.cython_lapack.
struct Routines {
    void (*dgesvd)(char* jobu, char* jobvt, int* m, int* n, double* a, int* lda, double* s, double* u, int* ldu,
                   double* vt, int* ldvt, double* work, int* lwork, int* info);
    void (*dgesdd)(char* jobz, int* m, int* n, double* a, int* lda, double* s, double* u, int* ldu, double* vt,
                   int* ldvt, double* work, int* lwork, int* iwork, int* info);
    void (*dsyevd)(char* jobz, char* uplo, int* n, double* a, int* lda, double* w, double* work, int* lwork, int* iwork,
                   int* liwork, int* info);
    void (*dgeev)(char* jobvl, char* jobvr, int* n, double* a, int* lda, double* wr, double* wi, double* vl, int* ldvl,
                  double* vr, int* ldvr, double* work, int* lwork, int* info);
    void (*dpotrf)(char* uplo, int* n, double* a, int* lda, int* info);
    void (*dgelsy)(int* m, int* n, int* nrhs, double* a, int* lda, double* b, int* ldb, int* jpvt, double* rcond,
                   int* rank, double* work, int* lwork, int* info);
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

/// The singular values and left singular vectors of a square matrix.
Spectrum left_singular_pairs(const Matrix& square);

Spectrum symmetric_eigenpairs(Matrix symmetric);

/// The lower triangular L with L L' = a, from the lower triangle of `a`; nothing unless that is positive definite.
std::optional<Matrix> cholesky(Matrix a);

/// The shortest x that brings a x nearest to b, for an `a` with at least as many rows as columns. Directions in which
/// `a` is less than `tolerance` times as strong as in its strongest count as missing.
Matrix least_squares(const Matrix& a, const Matrix& b, double tolerance);

/// A right = value right, and left'A = value left', without conjugation.
struct Eigentriple {
    std::complex<double> value;
    std::vector<std::complex<double>> right, left;
};

/// One for each real eigenvalue, and one for each conjugate pair: that with the positive imaginary part.
std::vector<Eigentriple> eigentriples(const Matrix& square);

}  // namespace voxspan::lapack
