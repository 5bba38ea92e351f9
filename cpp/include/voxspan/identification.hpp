// Fitting state-space models to data: subspace identification, and EM started from it, as in Smith, de Freitas,
// Robinson and Niranjan, "Speech modelling using subspace and EM techniques", NIPS 12 (1999).
//
// Fits standardise each channel, and give parameters and likelihoods in the caller's units.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "voxspan/statespace.hpp"
#include "voxspan/weighting.hpp"

namespace voxspan {

/// Independent recordings of one system, of any lengths.
struct Trials {
    std::vector<Series> series;
    std::size_t outputs = 1;
};

struct IdentifyOptions {
    /// The most that block_size times the number of outputs may be.
    static constexpr std::size_t max_block_rows = 2048;

    std::size_t order = 0;       ///< 0 counts the canonical correlations that stand above chance
    std::size_t block_size = 0;  ///< the steps of past, and of future; 0 chooses from the order and the data's size
    Weighting weighting = Weighting::canonical;
};

struct Identification {
    StateSpaceModel model;  ///< stable, with the data's mean as its offset
    Matrix S;               ///< (p, m), Cov(w[t], v[t]), which the model leaves out
    std::vector<double> singular_values;
    std::size_t block_size = 0;
};

/// Stochastic subspace identification with a positive-real result: sto_pos of Van Overschee and De Moor.
/// A pole z on or outside the unit circle is moved to the radius min(0.999, 1 / |z|).
/// @throws std::invalid_argument if a channel is constant or all missing, or the data are too short
VOXSPAN_API Identification identify(const Trials& y, const IdentifyOptions& options = {},
                                    const Execution& execution = {});

/// Where EM starts, unless a model is given.
enum class Start {
    subspace,  ///< identify, without S, and with the correlations in Q lowered by a tenth
    arma,      ///< an ARMA(p, p) model of least prediction error
    ar1,       ///< an AR(1) model, with seeded random perturbations that tell the states apart
};

struct StartOptions {
    Start start = Start::subspace;
    std::size_t block_size = 0;  ///< 0 for the default
    Weighting weighting = Weighting::canonical;
    std::uint64_t seed = 0;
};

/// The parameters that keep their starting values.
struct Held {
    bool A = false, C = false, Q = false, R = false;
    bool initial_mean = false;
    bool initial_covariance = false;  ///< it is held anyway unless there are more trials than states
    bool offset = false;
};

struct FitOptions {
    static constexpr std::size_t max_iterations = 1'000'000;

    std::size_t order = 0;  ///< 0 for that of the given model, or else the one that identify picks
    StartOptions start;
    std::optional<StateSpaceModel> initial_model;  ///< takes the place of `start`
    Held held;
    bool offset = true;  ///< false holds the offset at zero, or at the given model's
    bool diagonal_Q = false;
    bool diagonal_R = false;
    /// R stays above this share of the channels' variances, and Q above this share of the states' at the start.
    double variance_floor = 1e-12;
    std::size_t iterations = 500;
    double tolerance = 1e-9;  ///< EM stops when an iteration gains at most this log-likelihood for each observed value
    /// Called on the calling thread after each iteration, counted from 1. Returning true stops the fit.
    std::function<bool(std::size_t iteration, double log_likelihood)> progress;
};

enum class StopReason {
    converged,   ///< the gain fell to the tolerance
    iterations,  ///< the limit was reached
    callback,    ///< `progress` asked for it
    precision,   ///< rounding outweighed the gain, as it does when the data have no noise
};

struct ModelFit {
    StateSpaceModel model;
    std::vector<double> log_likelihoods;  ///< of the start and after each iteration; they never fall
    StopReason stop_reason = StopReason::iterations;
};

/// Maximum likelihood by EM. Trials are smoothed in parallel. Where EM stalls on a variance that is far too small,
/// that variance is raised.
/// @throws std::invalid_argument as identify does, and if the start does not suit the data or the order
VOXSPAN_API ModelFit fit_model(const Trials& y, const FitOptions& options, const Execution& execution = {});

/// A model of one output for each of F frames.
struct FrameModels {
    Matrix A;               ///< (F, p * p)
    Matrix C;               ///< (F, p)
    Matrix Q;               ///< (F, p), the diagonal
    std::vector<double> R;  ///< (F)
};

struct FrameOptions {
    static constexpr std::size_t max_order = 32;
    static constexpr std::size_t max_block_size = 128;
    static constexpr std::size_t max_length = 65536;
    static constexpr std::size_t max_iterations = 100000;

    std::size_t order = 8;
    std::size_t iterations = 50;
    StartOptions start;                         ///< the default block size is max(16, 2p), if the frames allow it
    std::optional<FrameModels> initial_models;  ///< takes the place of `start`
};

struct FrameFits {
    FrameModels models;               ///< zeros for a frame that is not valid
    Matrix log_likelihoods;           ///< (F, iterations + 1); NaN for a frame that is not valid
    std::vector<std::uint8_t> valid;  ///< (F); 0 for a frame that is silent, constant or could not be fitted
};

/// The paper's fit of each frame: x0 = 0, P0 = I, no offset, a diagonal Q and a fixed number of iterations.
/// It neither windows the frames nor removes their means. No frame's result depends on another frame.
/// @param frames  (F, length), frame after frame; NaN marks a missing sample
/// @throws std::invalid_argument if a sample is infinite, or the frames are shorter than 3p + 4
VOXSPAN_API FrameFits fit_frames(Span<const double> frames, std::size_t length, const FrameOptions& options = {},
                                 const Execution& execution = {});

}  // namespace voxspan
