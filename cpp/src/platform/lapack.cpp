#include "platform/lapack.hpp"

#include <stdexcept>

#include "platform/require.hpp"

namespace voxspan::lapack {
namespace {

/// LAPACK stores columns one after another, so this also converts to and from its layout.
Matrix transposed(const Matrix& matrix) {
    Matrix result(matrix.columns(), matrix.rows());
    for (std::size_t i = 0; i < matrix.rows(); ++i) {
        for (std::size_t j = 0; j < matrix.columns(); ++j) result(j, i) = matrix(i, j);
    }
    return result;
}

/// Calls `routine(work, lwork, info)` twice: to ask how much workspace it wants, and to run.
template <class Routine>
void run(const char* name, const Routine& routine) {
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
    run("dgesvd", [&](double* work, int* size, int* info) {
        routines().dgesvd(&none, &all, &rows, &columns, a.data(), &rows, values.data(), nullptr, &rows, vt.data(),
                          &columns, work, size, info);
    });
    return {std::move(values), transposed(vt)};
}

}  // namespace voxspan::lapack
