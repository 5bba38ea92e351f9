// fit_frames: the lane kernels where they are accurate, and the general EM for the frames where they are not.

#include "kernels/statespace/frames.hpp"

#include <algorithm>
#include <cmath>

#include "platform/dispatch.hpp"
#include "platform/parallel.hpp"
#include "statespace/algebra.hpp"
#include "statespace/checks.hpp"
#include "statespace/em.hpp"
#include "statespace/poles.hpp"
#include "statespace/recursions.hpp"
#include "statespace/starts.hpp"

namespace voxspan {
namespace {

/// Of a frame's mean square. It is reached only by frames without noise.
constexpr double variance_floor = 1e-12;

/// Of c'c. Subspace identification gives about 1, unless a frame such as a step has left its states to rounding.
constexpr double max_start_gain = 1e6;

constexpr std::size_t group_size = kernels::max_lanes<double>;

/// One frame's row of a kernels::statespace::FrameBatch.
struct Parameters {
    Parameters(Span<double> row, std::size_t p)
        : A(row.slice(0, p * p)), c(row.slice(p * p, p)), q(row.slice(p * p + p, p)), R(row[p * p + 2 * p]) {}

    StateSpaceModel model() const {
        return {Matrix(A, c.size()), Matrix(c, c.size()), diagonal_matrix(q), Matrix({&R, 1}, 1)};
    }

    void set(const StateSpaceModel& model) const {
        std::copy_n(model.A.data(), A.size(), A.data());
        std::copy_n(model.C.data(), c.size(), c.data());
        for (std::size_t i = 0; i < q.size(); ++i) q[i] = std::max(model.Q(i, i), variance_floor);
        R = std::max(model.R(0, 0), variance_floor);
    }

    Span<double> A, c, q;
    double& R;
};

StateSpaceModel model_of(const FrameModels& models, std::size_t frame) {
    const std::size_t p = models.C.columns();
    return {Matrix(models.A.row(frame), p), Matrix(models.C.row(frame), p), diagonal_matrix(models.Q.row(frame)),
            Matrix({&models.R[frame], 1}, 1)};
}

void check_initial_models(const FrameModels& models, std::size_t count, std::size_t p) {
    const auto fits = [&](const Matrix& a, std::size_t columns) { return a.rows() == count && a.columns() == columns; };
    require(fits(models.A, p * p) && fits(models.C, p) && fits(models.Q, p) && models.R.size() == count,
            "init must hold a model of order ", p, " for each of the ", count, " frames");
    require(is_finite(models.A) && is_finite(models.C) && is_finite(models.Q) && is_finite(models.R),
            "init must be finite, but has a NaN or an infinity");
    const auto negative = [](Span<const double> x) {
        return std::any_of(x.begin(), x.end(), [](double variance) { return variance < 0.0; });
    };
    require(!negative(models.Q) && !negative(models.R), "init has a negative variance in Q or R");
}

/// Subspace identification with a block of i takes 3i + 1 samples.
StartOptions checked_start(std::size_t length, const FrameOptions& options) {
    const std::size_t p = options.order;
    require(p >= 1 && p <= FrameOptions::max_order, "order must be from 1 to ", FrameOptions::max_order, ", not ", p);
    require(options.iterations <= FrameOptions::max_iterations, "iterations must be at most ",
            FrameOptions::max_iterations, ", not ", options.iterations);
    require(length >= 3 * p + 4, "frames are too short for order ", p, ": they have ", length, " samples and need ",
            3 * p + 4);
    require(length <= FrameOptions::max_length, "frames must have at most ", FrameOptions::max_length, " samples, not ",
            length, "; fit_model takes long series");
    StartOptions start = options.init;
    const std::size_t most = std::min((length - 1) / 3, FrameOptions::max_block_size);
    if (start.block_size == 0) start.block_size = std::min(std::max<std::size_t>(16, 2 * p), most);
    require(start.block_size > p && start.block_size <= most, "block_size must be from ", p + 1, " to ", most,
            " for order ", p, " and frames of ", length, " samples, not ", start.block_size);
    return start;
}

/// Fits up to group_size frames. What the core refuses of one frame only makes that frame not valid.
class FrameGroup {
public:
    FrameGroup(const FrameOptions& options, const StartOptions& start, std::size_t length, FrameFits& out,
               const Execution& execution)
        : options_(options), start_(start), length_(length), p_(options.order), out_(out), execution_(execution) {}

    void add(std::size_t index, Series samples) {
        Frame frame{index, {}};
        if (!succeeds([&] { frame.data = standardize({{samples}}, false, execution_); })) return;
        if (frame.data.observed == length_) return frames_.push_back(std::move(frame));
        // Gaps rule out the steady state.
        if (frame.data.observed >= 3 * p_ + 4) succeeds([&] { fit_alone(frame, starting(frame)); });
    }

    void fit() {
        const std::size_t count = frames_.size(), iterations = options_.iterations;
        Matrix samples(count, length_), parameters(count, kernels::statespace::parameters_of(p_));
        for (std::size_t k = 0; k < count; ++k) {
            std::copy_n(frames_[k].data.trials[0].data(), length_, &samples(k, 0));
        }
        const kernels::statespace::FrameBatch batch{count, length_, p_, samples.data(), parameters.data()};
        const std::vector<bool> started = start(batch, parameters);
        Matrix starts = parameters, log_likelihoods(count, iterations + 1);
        bool accurate[group_size];
        dispatch<kernels::statespace::FrameFitting>().maximize(batch, iterations, log_likelihoods.data(), accurate,
                                                               poll_of(execution_));
        for (std::size_t k = 0; k < count; ++k) {
            const Frame& frame = frames_[k];
            if (started[k] && accurate[k]) {
                for (double& value : log_likelihoods.row(k)) value += frame.data.log_jacobian;
                store(frame, Parameters(parameters.row(k), p_).model(), log_likelihoods.row(k));
            } else if (started[k]) {
                succeeds([&] { fit_alone(frame, Parameters(starts.row(k), p_).model()); });
            }
        }
    }

private:
    struct Frame {
        std::size_t index;
        Standardized data;
    };

    StateSpaceModel starting(const Frame& frame) const {
        if (options_.initial_models)
            return frame.data.units.to_standard(model_of(*options_.initial_models, frame.index));
        return starting_model(frame.data.trials, p_, start_, execution_);
    }

    /// Sets each frame's parameters, and returns for which frames it could.
    std::vector<bool> start(const kernels::statespace::FrameBatch& batch, Matrix& parameters) const {
        const bool in_lanes = !options_.initial_models && start_.method == Start::subspace;
        if (in_lanes)
            dispatch<kernels::statespace::FrameFitting>().identify(batch, start_.block_size, start_.weighting);
        std::vector<bool> started(batch.count);
        for (std::size_t k = 0; k < batch.count; ++k) {
            const Parameters row(parameters.row(k), p_);
            started[k] = is_finite(parameters.row(k)) && succeeds([&] {
                             StateSpaceModel model = in_lanes ? row.model() : starting(frames_[k]);
                             if (in_lanes) model.A = stabilized(std::move(model.A));
                             row.set(model);
                         });
            if (in_lanes) started[k] = started[k] && sum_of_products(row.c.data(), row.c.data(), p_) < max_start_gain;
        }
        return started;
    }

    /// EM with the general smoother.
    void fit_alone(const Frame& frame, const StateSpaceModel& model) const {
        FitOptions paper;
        paper.fixed.initial_mean = paper.fixed.initial_covariance = paper.fixed.offset = true;
        paper.diagonal_Q = paper.diagonal_R = true;
        paper.variance_floor = variance_floor;
        paper.iterations = options_.iterations;
        paper.tolerance = 0.0;
        const ModelFit fit = run_em(frame.data, model, paper, Stalls::accept, execution_);
        store(frame, fit.model, fit.log_likelihoods);
    }

    /// A fit that has stopped early keeps its last likelihood.
    void store(const Frame& frame, const StateSpaceModel& standard, Span<const double> log_likelihoods) const {
        const Span<double> row = out_.log_likelihoods.row(frame.index);
        std::fill(std::copy(log_likelihoods.begin(), log_likelihoods.end(), row.begin()), row.end(),
                  log_likelihoods[log_likelihoods.size() - 1]);
        const StateSpaceModel model = frame.data.units.to_original(standard);
        FrameModels& models = out_.models;
        std::copy_n(model.A.data(), p_ * p_, &models.A(frame.index, 0));
        std::copy_n(model.C.data(), p_, &models.C(frame.index, 0));
        for (std::size_t i = 0; i < p_; ++i) models.Q(frame.index, i) = model.Q(i, i);
        models.R[frame.index] = model.R(0, 0);
        out_.valid[frame.index] = 1;
    }

    const FrameOptions& options_;
    const StartOptions& start_;
    std::size_t length_, p_;
    FrameFits& out_;
    const Execution& execution_;
    std::vector<Frame> frames_;
};

}  // namespace

FrameFits fit_frames(Span<const double> frames, std::size_t length, const FrameOptions& options,
                     const Execution& execution) {
    const StartOptions start = checked_start(length, options);
    const std::size_t count = check_series(frames, length, {"frames"}, "frame"), p = options.order;
    if (options.initial_models) check_initial_models(*options.initial_models, count, p);

    FrameFits fits{{Matrix(count, p * p), Matrix(count, p), Matrix(count, p), std::vector<double>(count)},
                   Matrix(count, options.iterations + 1),
                   std::vector<std::uint8_t>(count)};
    parallel_for(pieces(count, group_size), execution, [&](std::size_t task, const Execution& inner) {
        const std::size_t first = task * group_size, end = std::min(first + group_size, count);
        FrameGroup group(options, start, length, fits, inner);
        for (std::size_t k = first; k < end; ++k) group.add(k, frames.slice(k * length, length));
        group.fit();
        for (std::size_t k = first; k < end; ++k) {
            if (!fits.valid[k]) std::fill_n(&fits.log_likelihoods(k, 0), options.iterations + 1, NAN);
        }
    });
    return fits;
}

}  // namespace voxspan
