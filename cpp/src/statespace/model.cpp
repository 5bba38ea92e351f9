// What follows from a model without data.

#include <algorithm>

#include "platform/parallel.hpp"
#include "platform/require.hpp"
#include "statespace/factors.hpp"
#include "statespace/random.hpp"
#include "voxspan/statespace.hpp"

namespace voxspan {

StateSpaceModel::StateSpaceModel(Matrix transition, Matrix observation, Matrix state_noise, Matrix output_noise)
    : A(std::move(transition)),
      C(std::move(observation)),
      Q(std::move(state_noise)),
      R(std::move(output_noise)),
      initial_mean(order()),
      initial_covariance(identity(order())),
      offset(outputs()) {}

// P is the sum of A^t Q A'^t, and each round doubles the terms.
Matrix stationary_covariance(const StateSpaceModel& model) {
    validate(model);
    Matrix P = symmetrized(model.Q);
    Matrix power = model.A;
    for (int round = 0; round < 48 && is_finite(power); ++round) {
        if (squared_norm(power) < 1e-60 && is_finite(P)) return P;
        P += congruence(power, P);
        power = power * power;
    }
    throw std::invalid_argument(
        "a stationary initial_covariance needs every eigenvalue of A inside the unit circle; use a diffuse one");
}

Sample sample(const StateSpaceModel& model, std::size_t steps, std::uint64_t seed, const Execution& execution) {
    validate(model);
    const std::size_t p = model.order(), m = model.outputs();
    require(steps <= (std::size_t{1} << 40) / (p + m), "steps is too large: ", steps);
    const Matrix state_root = transposed(semidefinite_root(model.Q)),
                 output_root = transposed(semidefinite_root(model.R));
    const Matrix Ct = transposed(model.C);
    NormalSource source(seed);
    Matrix x = column(model.initial_mean);
    if (!model.diffuse) x += semidefinite_root(model.initial_covariance) * source.draw(p, 1);

    Sample path{Matrix(steps, p), Matrix(steps, m)};
    constexpr std::size_t batch = 32;
    for (std::size_t first = 0; first < steps; first += batch) {
        checkpoint(execution);
        // Whole batches are drawn, so a longer path of the same seed starts with the shorter one.
        const Matrix w = source.draw(batch, p) * state_root;
        const Matrix v = source.draw(batch, m) * output_root;
        const std::size_t count = std::min(batch, steps - first);
        for (std::size_t s = 0; s < count; ++s) {
            double* state = &path.states(first + s, 0);
            std::copy_n(x.data(), p, state);
            for (std::size_t i = 0; i < p; ++i) x(i, 0) = sum_of_products(&model.A(i, 0), state, p) + w(s, i);
        }
        Matrix y = block(v, 0, 0, count, m);
        add_product(y, {&path.states(first, 0), p}, Ct);
        require(is_finite(y), "the sample overflows within ", first + count, " steps, because A is unstable");
        for (std::size_t s = 0; s < count; ++s) {
            for (std::size_t i = 0; i < m; ++i) path.outputs(first + s, i) = y(s, i) + model.offset[i];
        }
    }
    return path;
}

}  // namespace voxspan
