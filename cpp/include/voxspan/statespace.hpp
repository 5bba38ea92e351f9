// Linear Gaussian state-space models: filtering, smoothing, forecasts, samples and modes.
//
// The functions keep no state and may be called from many threads at once.
#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "voxspan/execution.hpp"
#include "voxspan/matrix.hpp"
#include "voxspan/span.hpp"

namespace voxspan {

/// T steps of m outputs, step after step. NaN marks a missing value; the others must be at most 1e100 in magnitude.
using Series = Span<const double>;

/// x[t + 1] = A x[t] + w[t] and y[t] = C x[t] + offset + v[t], with p states and m outputs. x[0] goes with y[0].
struct StateSpaceModel {
    static constexpr std::size_t max_order = 512;
    static constexpr std::size_t max_outputs = 2048;

    StateSpaceModel() = default;
    /// A model with no offset, whose first state has mean zero and covariance I.
    VOXSPAN_API StateSpaceModel(Matrix transition, Matrix observation, Matrix state_noise, Matrix output_noise);

    std::size_t order() const { return A.rows(); }
    std::size_t outputs() const { return C.rows(); }

    Matrix A;                          ///< (p, p)
    Matrix C;                          ///< (m, p)
    Matrix Q;                          ///< (p, p), the covariance of w; it may be singular
    Matrix R;                          ///< (m, m), the covariance of v; it may be singular
    std::vector<double> initial_mean;  ///< (p)
    Matrix initial_covariance;         ///< (p, p)
    std::vector<double> offset;        ///< (m)
    /// Nothing is known of x[0]: the limit of an infinite initial covariance, taken exactly. The likelihood is then
    /// the diffuse one of Durbin and Koopman, "Time Series Analysis by State Space Methods", section 7.2.2.
    bool diffuse = false;
};

/// Every function that takes a model checks it with this.
/// @throws std::invalid_argument if shapes disagree, an entry is not finite, or a covariance is not symmetric and
///         positive semi-definite
VOXSPAN_API void validate(const StateSpaceModel& model);

/// The P with P = A P A' + Q.
/// @throws std::invalid_argument unless every eigenvalue of A lies inside the unit circle
VOXSPAN_API Matrix stationary_covariance(const StateSpaceModel& model);

/// Where the estimates for T steps go. An empty span is left out, along with the work that only it needs.
struct EstimateSpans {
    Span<double> means;                ///< (T, p)
    Span<double> covariances;          ///< (T, p, p)
    Span<double> lag_one_covariances;  ///< (T - 1, p, p): Cov(x[t + 1], x[t]); only smoothing gives them
};

struct Estimates {
    Matrix means;                ///< (T, p)
    Matrix covariances;          ///< (T * p, p), or empty
    Matrix lag_one_covariances;  ///< ((T - 1) * p, p), or empty
    double log_likelihood = 0.0;
};

enum class Detail { means, covariances, lag_one };

/// The mean and covariance of each x[t], given y[0] to y[t]. After a diffuse start, the entries of a covariance are
/// infinite until the data determine them.
/// @return the log-likelihood
/// @throws std::invalid_argument if a size is wrong, y is infinite, an unstable state outgrows a double, or y
///         contradicts what a singular model predicts exactly
VOXSPAN_API double filter(const StateSpaceModel& model, Series y, const EstimateSpans& out,
                          const Execution& execution = {});
VOXSPAN_API Estimates filter(const StateSpaceModel& model, Series y, Detail detail = Detail::covariances,
                             const Execution& execution = {});

/// The mean and covariance of each x[t], given all of y. Little memory is needed beyond the results.
/// @throws std::invalid_argument as filter does, and if y does not determine a diffuse start
VOXSPAN_API double smooth(const StateSpaceModel& model, Series y, const EstimateSpans& out,
                          const Execution& execution = {});
VOXSPAN_API Estimates smooth(const StateSpaceModel& model, Series y, Detail detail = Detail::covariances,
                             const Execution& execution = {});

/// Minus infinity if y contradicts what a singular model predicts exactly.
VOXSPAN_API double log_likelihood(const StateSpaceModel& model, Series y, const Execution& execution = {});

struct Forecast {
    Matrix means;        ///< (steps, m), of the outputs
    Matrix covariances;  ///< (steps * m, m), with the output noise
    Estimates states;
};

/// All that a filter knows: the next state is mean + e + vague d, where e has `covariance`, and d has covariance I,
/// or is unknown after a diffuse start. Keeping a wide prior apart in `vague` stops it from swamping e in rounding.
struct FilterState {
    std::vector<double> mean;  ///< (p)
    Matrix covariance;         ///< (p, p)
    Matrix vague;              ///< (p, k)
    std::size_t opening = 0;   ///< how many more observed steps may take the careful path; 0 once it has ended
    double log_likelihood = 0.0;
    /// (2p, p), the sizes of the rounding in the mean and the covariance; empty unless outputs can be predicted
    /// exactly.
    Matrix rounding = {};
};

/// Filters a series that arrives in pieces, in constant memory. Copies are independent; use each from one thread at
/// a time.
class VOXSPAN_API KalmanFilter {
public:
    explicit KalmanFilter(StateSpaceModel model);
    /// Resumes from the state() of a filter of the same model.
    KalmanFilter(StateSpaceModel model, FilterState state);

    /// Takes the next steps. If it throws, the filter is as it was.
    /// @return the log-likelihood of all steps so far
    double push(Series y, const EstimateSpans& out = {}, const Execution& execution = {});

    /// The next steps, given all steps so far.
    /// @throws std::invalid_argument if they do not determine a diffuse start
    Forecast forecast(std::size_t steps, const Execution& execution = {}) const;

    const FilterState& state() const { return state_; }

private:
    StateSpaceModel model_;
    FilterState state_;
};

struct Sample {
    Matrix states;   ///< (steps, p)
    Matrix outputs;  ///< (steps, m)
};

/// A random path of the model. A diffuse model starts at its initial mean.
/// @throws std::invalid_argument if an unstable state outgrows a double
VOXSPAN_API Sample sample(const StateSpaceModel& model, std::size_t steps, std::uint64_t seed,
                          const Execution& execution = {});

/// A real eigenvalue z of A, or a conjugate pair. With s = sample_rate log z:
struct Mode {
    std::complex<double> pole;  ///< z, with an imaginary part that is not negative
    double frequency;           ///< Im s / 2 pi, in Hz
    double bandwidth;           ///< -Re s / pi, in Hz; negative if the mode grows
    double damping;             ///< -Re s / |s|
    /// The mode's own part of the outputs' stationary variance, over that of all modes and the output noise.
    /// Modes that do not decay share all of it.
    double share;
    std::vector<std::complex<double>> shape;  ///< (m): C times the eigenvector, scaled so that its largest entry is 1
};

/// The modes by rising frequency.
/// @throws std::invalid_argument unless the sample rate is positive and finite
VOXSPAN_API std::vector<Mode> modes(const StateSpaceModel& model, double sample_rate);

}  // namespace voxspan
