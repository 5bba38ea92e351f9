// The outputs that are present at a step, combined so that their noises are independent.
#pragma once

#include "kernels/linalg/rows.hpp"
#include "kernels/statespace/kalman.hpp"

namespace voxspan::kernels::statespace::VOXSPAN_ISA {

/// With R = U'DU over the outputs present, U^-T y = U^-T C x + noise of diagonal covariance D.
class ObservedOutputs {
public:
    explicit ObservedOutputs(const ModelView& model)
        : model_(model),
          correlated_(has_correlation(model)),
          outputs_(model.m),
          present_(model.m),
          noise_(model.m),
          R_width_(correlated_ ? vectors_for(model.m) : 0),
          table_(model.m, R_width_ * row_lanes + model.p),
          C_(table_.from(0, R_width_ * row_lanes)),
          U_(correlated_ ? model.m : 0, model.m),
          factors_(correlated_ ? model.m : 0) {}

    size_t count() const { return count_; }
    bool correlated() const { return correlated_; }
    size_t output(size_t i) const { return outputs_[i]; }
    const double* row(size_t i) const { return C_.row(i); }
    double noise(size_t i) const { return noise_[i]; }

    /// Whether y has its gaps where the last one selected had them.
    bool matches(const double* y) const {
        if (!selected_) return false;
        size_t differences = 0;
        for (size_t j = 0; j < model_.m; ++j) differences += (y[j] == y[j]) != present_[j];
        return differences == 0;
    }

    /// How many consecutive steps from y on match.
    size_t count_matching(const double* y, size_t steps) const {
        size_t t = 0;
        if (count_ == model_.m) {
            size_t i = 0;
            for (; i + row_lanes <= steps * model_.m; i += row_lanes) {
                const Doubles values = load<Doubles>(y + i);
                if (any(values != values)) break;
            }
            t = i / model_.m;
        }
        while (t < steps && matches(y + t * model_.m)) ++t;
        return t;
    }

    void select(const double* y) {
        selected_ = true;
        count_ = 0;
        for (size_t j = 0; j < model_.m; ++j) {
            present_[j] = y[j] == y[j];
            if (!present_[j]) continue;
            copy_rows(C_.from(count_), dense(model_.C, model_.p).from(j), 1, model_.p);
            noise_[count_] = model_.R[j * model_.m + j];
            outputs_[count_++] = j;
        }
        if (correlated_) eliminate();
    }

    /// z <- U^-T z, for a padded row with a value for each output present.
    void decorrelate(double* z) const {
        if (!correlated_) return;
        for (size_t i = 0; i + 1 < count_; ++i) {
            const size_t done = (i + 1) / row_lanes, j = done * row_lanes;
            add_multiple(z + j, z + j, -z[i], U_.row(i) + j, vectors_for(count_) - done);
        }
    }

private:
    static bool has_correlation(const ModelView& model) {
        for (size_t i = 0; i < model.m; ++i) {
            for (size_t j = 0; j < i; ++j) {
                if (model.R[i * model.m + j] != 0) return true;
            }
        }
        return false;
    }

    /// Gaussian elimination on the table [R C], a row at a time. U keeps only the entries right of its diagonal.
    void eliminate() {
        const size_t m = model_.m, width = table_.stride / row_lanes;
        double* factors = factors_.data();
        for (size_t i = 0; i < count_; ++i) {
            const size_t done = i / row_lanes, first = done * row_lanes;
            double* row = table_.row(i);
            const double* R = model_.R + outputs_[i] * m;
            for (size_t v = done; v < R_width_; ++v) {
                Doubles part;
                VOXSPAN_UNROLL for (size_t lane = 0; lane < row_lanes; ++lane) {
                    const size_t j = v * row_lanes + lane;
                    part[lane] = j < count_ ? R[outputs_[j]] : 0;
                }
                table_.set(i, v, part);
            }
            for (size_t j = 0; j < i; ++j) factors[j] = -U_(j, i);
            combine<Onto::plus>(row + first, factors, table_.from(0, first), i, width - done);
            noise_[i] = row[i] > 1e-13 * noise_[i] ? row[i] : 0;
            if (noise_[i] == 0) drop_rounding(i);
            scale(U_.row(i) + first, noise_[i] > 0 ? 1 / noise_[i] : 0, row + first, R_width_ - done);
            U_.set(i, done, lane_numbers() > static_cast<double>(i - first) ? U_.vector(i, done) : Doubles{});
        }
    }

    static Doubles lane_numbers() {
        Doubles numbers;
        VOXSPAN_UNROLL for (size_t lane = 0; lane < row_lanes; ++lane) numbers[lane] = lane;
        return numbers;
    }

    /// An output that repeats others leaves only rounding in its row, which must not pass for an exact measurement.
    void drop_rounding(size_t i) {
        const double* original = model_.C + outputs_[i] * model_.p;
        for (size_t j = 0; j < model_.p; ++j) {
            if (abs(C_(i, j)) <= 1e-11 * abs(original[j])) C_(i, j) = 0;
        }
    }

    ModelView model_;
    bool correlated_;
    bool selected_ = false;
    size_t count_ = 0;
    Buffer<size_t> outputs_;
    Buffer<bool> present_;
    Buffer<double> noise_;
    size_t R_width_;
    RowBuffer table_;
    Rows C_;
    RowBuffer U_;
    Buffer<double> factors_;  // of the rows above the one that is being eliminated
};

}  // namespace voxspan::kernels::statespace::VOXSPAN_ISA
