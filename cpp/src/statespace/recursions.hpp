// Runs the filter and the smoother over a whole series: the opening steps, then the kernels a segment at a time.
#pragma once

#include <functional>
#include <memory>

#include "kernels/statespace/kalman.hpp"
#include "voxspan/statespace.hpp"

namespace voxspan {

using kernels::statespace::CovarianceRun;

/// Takes covariances, with steps counted from the start of the series. The means of those steps are in place by then.
using CovarianceReader = std::function<void(const CovarianceRun&)>;

kernels::Poll poll_of(const Execution& execution);

/// The model and the execution must outlive it. Nothing here checks its arguments.
class Recursions {
public:
    Recursions(const StateSpaceModel& model, std::size_t max_steps, const Execution& execution);

    /// Moves `state` past y. `means` and `reader` may be empty.
    void filter(Series y, FilterState& state, double* means, const CovarianceReader& reader);

    /// Reads covariances from the last step to the first. The last step's lag-one covariance means nothing.
    /// @return the log-likelihood
    double smooth(Series y, const FilterState& start, double* means, bool lag_one, const CovarianceReader& reader);

    /// Whether y has the covariances of the series smoothed last, whose gains are still at hand.
    bool can_reuse_gains(Series y) const;

    /// Smooths such a series, from the same start.
    double smooth_with_same_gains(Series y, const FilterState& start, double* means);

private:
    struct OpeningStep {
        FilterState predicted, filtered;
    };

    /// Goes on backwards from the state `after` the opening, which has r and N.
    void smooth_opening(Series y, const std::vector<OpeningStep>& opening, const FilterState& after,
                        const std::vector<double>& r, Matrix N, double* means, const CovarianceReader& reader);

    /// Filters the next segment from step `first` on, and returns its length.
    std::size_t filter_segment(Series y, std::size_t first, FilterState& state);

    const StateSpaceModel& model_;
    const Execution& execution_;
    const kernels::statespace::Kalman& kernel_;
    std::unique_ptr<void, void (*)(void*)> tape_;
    Series on_tape_;  // the series smoothed last, if the tape holds all of it
};

}  // namespace voxspan
