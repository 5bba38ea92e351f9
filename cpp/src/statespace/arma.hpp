#pragma once

#include <vector>

#include "voxspan/execution.hpp"
#include "voxspan/span.hpp"

namespace voxspan {

/// y[t] + a[0] y[t - 1] + ... + a[p - 1] y[t - p] = e[t] + b[0] e[t - 1] + ... + b[p - 1] e[t - p]
struct Arma {
    std::vector<double> a, b;
    double variance = 0.0;  ///< of e
};

/// The invertible ARMA(p, p) model of least squared prediction error, with zeros before y[0].
/// Damped Gauss-Newton steps improve the two-stage regression of Hannan and Rissanen.
Arma fit_arma(Span<const double> y, std::size_t order, const Execution& execution);

}  // namespace voxspan
