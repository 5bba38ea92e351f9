// LAPACK stores columns one after another, so transposing converts to and from its layout.

#include "platform/lapack.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "kernels/linalg/blocks.hpp"
#include "platform/require.hpp"

namespace voxspan::lapack {
namespace {

/// Calls `routine(work, lwork, info)` twice: to ask how much workspace it wants, and to run.
template <class Routine>
void run(const char* name, const Matrix& input, const Routine& routine) {
    // Given a NaN, the reference LAPACK can print a complaint and end the process.
    if (!std::all_of(input.data(), input.data() + input.size(), [](double entry) { return std::isfinite(entry); })) {
        throw std::runtime_error(join("LAPACK's ", name, " was not called, because its matrix is not finite"));
    }
    double wanted = 0.0;
    int size = -1;
    int info = 0;
    routine(&wanted, &size, &info);
    if (info == 0) {
        size = static_cast<int>(wanted);
        std::vector<double> work(size);
        routine(work.data(), &size, &info);
    }
    if (info != 0) throw std::runtime_error(join("LAPACK's ", name, " failed with info = ", info));
}

}  // namespace

Spectrum right_singular_pairs(const Matrix& tall) {
    int rows = static_cast<int>(tall.rows());
    int columns = static_cast<int>(tall.columns());
    char none = 'N';
    char all = 'A';
    Matrix a = transposed(tall);
    Matrix vt(columns, columns);
    std::vector<double> values(columns);
    run("dgesvd", a, [&](double* work, int* size, int* info) {
        routines().dgesvd(&none, &all, &rows, &columns, a.data(), &rows, values.data(), nullptr, &rows, vt.data(),
                          &columns, work, size, info);
    });
    return {std::move(values), transposed(vt)};
}

Spectrum left_singular_pairs(const Matrix& square) {
    int n = static_cast<int>(square.rows());
    char all = 'A';
    Matrix a = transposed(square), vt(n, n);
    Spectrum pairs{std::vector<double>(n), Matrix(n, n)};
    std::vector<int> integers(8 * n);
    run("dgesdd", a, [&](double* work, int* size, int* info) {
        routines().dgesdd(&all, &n, &n, a.data(), &n, pairs.values.data(), pairs.vectors.data(), &n, vt.data(), &n,
                          work, size, integers.data(), info);
    });
    return pairs;
}

Spectrum symmetric_eigenpairs(Matrix symmetric) {
    int n = static_cast<int>(symmetric.rows());
    char vectors = 'V';
    char upper = 'U';
    int integer_count = 3 + 5 * n;
    std::vector<int> integers(integer_count);
    std::vector<double> rising(n);
    run("dsyevd", symmetric, [&](double* work, int* size, int* info) {
        routines().dsyevd(&vectors, &upper, &n, symmetric.data(), &n, rising.data(), work, size, integers.data(),
                          &integer_count, info);
    });
    Spectrum pairs{{rising.rbegin(), rising.rend()}, Matrix(n, n)};
    for (int k = 0; k < n; ++k) std::copy_n(&symmetric(n - 1 - k, 0), n, &pairs.vectors(k, 0));
    return pairs;
}

std::optional<Matrix> cholesky(Matrix a) {
    int n = static_cast<int>(a.rows());
    char upper = 'U';
    int info = 0;
    if (n > 0) routines().dpotrf(&upper, &n, a.data(), &n, &info);
    for (int i = 0; i < n; ++i) {
        if (info != 0 || !std::isfinite(a(i, i))) return {};  // not every LAPACK looks for NaN
        std::fill(a.row(i).begin() + i + 1, a.row(i).end(), 0.0);
    }
    return a;
}

Matrix least_squares(const Matrix& a, const Matrix& b, double tolerance) {
    int rows = static_cast<int>(a.rows());
    int columns = static_cast<int>(a.columns());
    int cases = static_cast<int>(b.columns());
    int rank = 0;
    Matrix factors = transposed(a), x = transposed(b);
    std::vector<int> pivots(columns);
    run("dgelsy", factors, [&](double* work, int* size, int* info) {
        routines().dgelsy(&rows, &columns, &cases, factors.data(), &rows, x.data(), &rows, pivots.data(), &tolerance,
                          &rank, work, size, info);
    });
    return transposed(block(x, 0, 0, cases, columns));
}

std::vector<Eigentriple> eigentriples(const Matrix& square) {
    int n = static_cast<int>(square.rows());
    char vectors = 'V';
    Matrix a = transposed(square), left(n, n), right(n, n);
    std::vector<double> real(n), imaginary(n);
    run("dgeev", a, [&](double* work, int* size, int* info) {
        routines().dgeev(&vectors, &vectors, &n, a.data(), &n, real.data(), imaginary.data(), left.data(), &n,
                         right.data(), &n, work, size, info);
    });
    // A pair's vectors come as a real part and an imaginary part, and the left one conjugated.
    std::vector<Eigentriple> triples;
    for (int k = 0; k < n; ++k) {
        if (imaginary[k] < 0.0) continue;
        const bool pair = imaginary[k] > 0.0;
        Eigentriple& triple = triples.emplace_back(Eigentriple{{real[k], imaginary[k]}, {}, {}});
        for (int i = 0; i < n; ++i) {
            triple.right.emplace_back(right(k, i), pair ? right(k + 1, i) : 0.0);
            triple.left.emplace_back(left(k, i), pair ? -left(k + 1, i) : 0.0);
        }
    }
    return triples;
}

}  // namespace voxspan::lapack
