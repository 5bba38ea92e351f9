#pragma once

#include "kernels/simd/table.hpp"

namespace voxspan::kernels::statespace {

constexpr double log_two_pi = 1.8378770664093454836;

/// A model of p states and m outputs. All matrices here are dense, row after row.
struct ModelView {
    std::size_t p, m;
    const double *A, *C, *Q, *R, *offset;
};

/// Steps [first, first + count) of a segment, which share one covariance.
struct CovarianceRun {
    std::size_t first, count;
    const double* covariance;  ///< symmetric
    const double* lag_one;     ///< Cov(x[t + 1], x[t]), if it was asked for
    std::size_t stride;        ///< between the rows of both
};

struct CovarianceSink {
    void (*take)(void* context, const CovarianceRun& run);
    void* context;
};

/// The Kalman recursions of one model, over a series that is cut into segments.
///
/// A tape holds what the filter found in the last segment; the other calls read it. r and N are the weighted sum of
/// the later innovations and its variance (Durbin and Koopman, section 4.4): zero at the end of the series.
struct Kalman {
    /// Makes a tape for series of up to `steps` steps. The model must outlive it.
    void* (*create)(const ModelView& model, std::size_t steps);
    void (*destroy)(void* tape);
    /// Filters as many of the steps as the tape holds, and returns how many. Moves the predicted mean and covariance
    /// past them, and adds to the log-likelihood. `rounding` is null, or holds E and G of rounding.hpp, which move too.
    std::size_t (*filter)(void* tape, const double* y, std::size_t steps, double* mean, double* covariance,
                          double* rounding, double* log_likelihood, const Poll& poll);
    /// Filters another series with the same gaps from the same covariance, whose gains are on the tape already.
    void (*refilter)(void* tape, const double* y, double* mean, double* log_likelihood);
    /// Turns the tape's filtered means into smoothed ones, and moves r to the start of the segment.
    void (*smooth_means)(void* tape, double* r);
    void (*read_means)(void* tape, double* means);
    void (*read_filtered_covariances)(void* tape, const CovarianceSink& sink);
    /// Goes from the last step to the first, and moves N to the start of the segment.
    void (*smooth_covariances)(void* tape, double* N, bool lag_one, const CovarianceSink& sink, const Poll& poll);
};

}  // namespace voxspan::kernels::statespace
