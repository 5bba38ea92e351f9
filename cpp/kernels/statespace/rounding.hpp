// Keeps rounding in check where a model has fewer sources of noise than outputs.
//
// Some outputs are then predicted exactly, and in exact arithmetic any gain will do for them. Ignoring them will not
// do here: the other outputs alone may leave the filter unstable, and its rounding then grows without bound. So the
// filter follows the covariance of its own rounding, and gives such an output the gain that removes the most of it.
//
// The functions are static, so that no instruction set's copy can be linked into another's code.
#pragma once

#include "kernels/linalg/blocks.hpp"

namespace voxspan::kernels::statespace {

/// Two symmetric (p, p) matrices that move as covariances do, in units of the rounding of one operation.
struct Rounding {
    std::size_t p;
    double* E;        ///< the covariance of the error in the mean, to which each step adds I
    double* G;        ///< a bound on the error in the covariance P, to which each operation adds the diagonal of P
    double* scratch;  ///< (p, p)
};

/// A variance below this share of its bound is rounding.
constexpr double least_significant_variance = 1e-14;

/// Sets h = M c, and returns c'M c.
static inline double quadratic_form(const double* M, const double* c, double* h, std::size_t p) {
    for (std::size_t i = 0; i < p; ++i) h[i] = sum_of_products(M + i * p, c, p);
    return sum_of_products(h, c, p);
}

/// Whether F = c'P c is more than the error in P.
static inline bool is_significant(const Rounding& errors, const double* c, double F) {
    return F > least_significant_variance * quadratic_form(errors.G, c, errors.scratch, errors.p);
}

/// M = (I - kc') M (I - ck') + noise kk', which is M - kh' - hk' for h = M c - (c'M c + noise) k / 2.
template <class Entry>
static void apply_gain(Entry&& M, const double* c, const double* k, double noise, double* h, std::size_t p) {
    for (std::size_t i = 0; i < p; ++i) h[i] = sum_of_products(&M(i, 0), c, p);
    const double F = sum_of_products(h, c, p) + noise;
    for (std::size_t i = 0; i < p; ++i) h[i] -= F / 2 * k[i];
    for (std::size_t i = 0; i < p; ++i) {
        for (std::size_t j = 0; j <= i; ++j) M(j, i) = M(i, j) -= k[i] * h[j] + h[i] * k[j];
    }
}

static inline auto entries_in(double* M, std::size_t p) {
    return [=](std::size_t i, std::size_t j) -> double& { return M[i * p + j]; };
}

/// Follows the filter as it applies the gain k of the output c'x to the covariance P.
template <class Entry>
static void condition_rounding(const Rounding& errors, const double* c, const double* k, const Entry& P) {
    const std::size_t p = errors.p;
    apply_gain(entries_in(errors.E, p), c, k, sum_of_products(c, c, p), errors.scratch, p);
    apply_gain(entries_in(errors.G, p), c, k, 0.0, errors.scratch, p);
    for (std::size_t i = 0; i < p; ++i) errors.G[i * p + i] += __builtin_fabs(P(i, i));
}

/// Sets k = E c / (c'E c + c'c), the gain of an output that is exact but for its own rounding, and applies it to P.
template <class Entry>
static void correct_rounding(const Rounding& errors, const double* c, double* k, Entry& P) {
    const std::size_t p = errors.p;
    const double F = __builtin_fabs(quadratic_form(errors.E, c, k, p)) + sum_of_products(c, c, p);
    for (std::size_t i = 0; i < p; ++i) k[i] = F > 0 ? k[i] / F : 0;
    condition_rounding(errors, c, k, P);
    apply_gain(P, c, k, 0.0, errors.scratch, p);
}

/// M = A M A'. A state that grows and is never seen has its row and column held below `ceiling`.
static inline void propagate(double* M, const double* A, double ceiling, double* AM, std::size_t p) {
    for (std::size_t i = 0; i < p; ++i) {
        for (std::size_t j = 0; j < p; ++j) AM[i * p + j] = sum_of_products(A + i * p, M + j * p, p);
    }
    for (std::size_t i = 0; i < p; ++i) {
        for (std::size_t j = 0; j <= i; ++j) M[i * p + j] = M[j * p + i] = sum_of_products(AM + i * p, A + j * p, p);
    }
    for (std::size_t i = 0; i < p; ++i) {
        if (M[i * p + i] <= ceiling) continue;
        const double factor = __builtin_sqrt(ceiling / __builtin_fabs(M[i * p + i]));
        for (std::size_t j = 0; j < p; ++j) M[i * p + j] *= factor;
        for (std::size_t j = 0; j < p; ++j) M[j * p + i] *= factor;
    }
}

/// Follows the filter one step on, to the predicted covariance P.
template <class Entry>
static void predict_rounding(const Rounding& errors, const double* A, const Entry& P) {
    const std::size_t p = errors.p;
    propagate(errors.E, A, 1e100, errors.scratch, p);
    propagate(errors.G, A, 1e280, errors.scratch, p);
    for (std::size_t i = 0; i < p; ++i) {
        errors.E[i * p + i] += 1;
        errors.G[i * p + i] += __builtin_fabs(P(i, i));
    }
}

/// Makes exact the states of which P holds only rounding, which leaves no error in their variances.
template <class Entry>
static void zero_insignificant_states(const Rounding& errors, Entry& P) {
    const std::size_t p = errors.p;
    for (std::size_t i = 0; i < p; ++i) {
        if (!(P(i, i) <= least_significant_variance * errors.G[i * p + i])) continue;
        for (std::size_t j = 0; j < p; ++j) P(i, j) = P(j, i) = errors.G[i * p + j] = errors.G[j * p + i] = 0;
    }
}

}  // namespace voxspan::kernels::statespace
