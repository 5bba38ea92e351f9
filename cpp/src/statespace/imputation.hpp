// What EM expects of the outputs that are missing at a step where others are present.
//
// Let P = R^-1, and let h pick the missing outputs. Given the state and the other outputs, they are
// y_h = G x + (terms in the outputs present) + e, where G = P_hh^-1 (P C)_h and Var e = P_hh^-1.
#pragma once

#include <mutex>

#include "kernels/statespace/kalman.hpp"
#include "voxspan/statespace.hpp"

namespace voxspan {

using kernels::statespace::CovarianceRun;

/// What the missing outputs' own uncertainty adds to the sums, in their rows and columns.
struct GapSums {
    GapSums(std::size_t p, std::size_t m) : cross(p, m), square(m, m) {}

    Matrix cross;   ///< of Cov(x, y) = V G'
    Matrix square;  ///< of Var y = G V G' + Var e
};

/// Threads may share one. The model must outlive it.
class Imputation {
public:
    /// @param diagonal_R  R is diagonal, and only the diagonal of `square` is wanted
    Imputation(const StateSpaceModel& model, bool diagonal_R) : model_(model), diagonal_R_(diagonal_R) {}

    /// For the steps of a run, which have the smoothed `means`: puts the expected values into y, and adds to `sums`.
    void fill(const std::vector<std::size_t>& missing, const CovarianceRun& run, const double* means, double* y,
              GapSums& sums) const;

private:
    void fill_independent(std::size_t output, const CovarianceRun& run, const double* means, double* y,
                          GapSums& sums) const;

    const StateSpaceModel& model_;
    bool diagonal_R_;
    // Data without such gaps never need these.
    mutable std::once_flag inverted_;
    mutable Matrix precision_, weighted_C_;
};

}  // namespace voxspan
