#include "statespace/imputation.hpp"

#include <cmath>

#include "statespace/factors.hpp"

namespace voxspan {

// A diagonal R makes G = C_h, and each output stands alone.
void Imputation::fill_independent(std::size_t output, const CovarianceRun& run, const double* means, double* y,
                                  GapSums& sums) const {
    const std::size_t p = model_.order(), m = model_.outputs();
    const double* c = &model_.C(output, 0);
    double variance = model_.R(output, output);
    for (std::size_t j = 0; j < p; ++j) {
        const double covariance = sum_of_products(run.covariance + j * run.stride, c, p);
        sums.cross(j, output) += run.count * covariance;
        variance += c[j] * covariance;
    }
    sums.square(output, output) += run.count * variance;
    for (std::size_t s = 0; s < run.count; ++s) {
        y[s * m + output] = model_.offset[output] + sum_of_products(c, means + s * p, p);
    }
}

void Imputation::fill(const std::vector<std::size_t>& missing, const CovarianceRun& run, const double* means, double* y,
                      GapSums& sums) const {
    if (diagonal_R_) {
        for (const std::size_t output : missing) fill_independent(output, run, means, y, sums);
        return;
    }
    const std::size_t p = model_.order(), m = model_.outputs(), k = missing.size();
    std::call_once(inverted_, [&] {
        // In standard units this is far below any noise, and gives a singular R an inverse.
        precision_ = solve_positive(model_.R + 1e-14 * identity(m), identity(m));
        weighted_C_ = precision_ * model_.C;
    });
    const Matrix noise = solve_positive(select(precision_, missing, missing), identity(k));
    const Matrix G = noise * select_rows(weighted_C_, missing);
    Matrix GV(k, p);
    for (std::size_t a = 0; a < k; ++a) {
        for (std::size_t j = 0; j < p; ++j) {
            GV(a, j) = sum_of_products(&G(a, 0), run.covariance + j * run.stride, p);
            sums.cross(j, missing[a]) += run.count * GV(a, j);
        }
        for (std::size_t b = 0; b < k; ++b) {
            sums.square(missing[a], missing[b]) += run.count * (sum_of_products(&GV(a, 0), &G(b, 0), p) + noise(a, b));
        }
    }

    // With zeros for the missing entries of d = y - offset, they are expected at G x - P_hh^-1 (P d)_h.
    std::vector<double> d(m), pull(k);
    for (std::size_t s = 0; s < run.count; ++s, y += m, means += p) {
        for (std::size_t i = 0; i < m; ++i) d[i] = std::isnan(y[i]) ? 0.0 : y[i] - model_.offset[i];
        for (std::size_t a = 0; a < k; ++a) pull[a] = sum_of_products(&precision_(missing[a], 0), d.data(), m);
        for (std::size_t a = 0; a < k; ++a) {
            y[missing[a]] = model_.offset[missing[a]] + sum_of_products(&G(a, 0), means, p) -
                            sum_of_products(&noise(a, 0), pull.data(), k);
        }
    }
}

}  // namespace voxspan
