// Lets test_factors.py call the core's factorisations, on the LAPACK that it hands over.
#include "platform/lapack.cpp"
#include "statespace/algebra.cpp"
#include "statespace/factors.cpp"

using namespace voxspan;

#define EXPORTED extern "C" __attribute__((visibility("default")))

static lapack::Routines table;

const lapack::Routines& lapack::routines() { return table; }

EXPORTED void use(decltype(table.dpotrf) dpotrf, decltype(table.dgelsy) dgelsy) {
    table.dpotrf = dpotrf;
    table.dgelsy = dgelsy;
}

/// Returns false if asking for the root throws.
EXPORTED bool root(const double* a, std::size_t order, bool raised, double* L) try {
    const Matrix given({a, order * order}, order);
    const Cholesky found = raised ? raised_cholesky(given) : cholesky(given);
    std::copy_n(found.root().data(), order * order, L);
    return true;
} catch (const std::invalid_argument&) {
    return false;
}

EXPORTED void solve(const double* a, const double* b, std::size_t rows, std::size_t columns, double* x) {
    std::copy_n(least_squares(Matrix({a, rows * columns}, columns), Matrix({b, rows}, 1)).data(), columns, x);
}
