// The E-step: expected sums of products under the smoothed states.
//
// They are taken of the current model's noises, w = x[t + 1] - A x[t] and v = y - C x - offset, and not of the states
// and outputs themselves. A small noise then keeps its digits beside a large signal.
#pragma once

#include "statespace/standardized.hpp"

namespace voxspan {

/// What regressing a noise e on z takes: the sums of z z', z e' and e e'.
struct Regression {
    Regression(std::size_t regressors, std::size_t targets)
        : zz(regressors, regressors), ze(regressors, targets), ee(targets, targets) {}
    Regression& operator+=(const Regression& other);

    Matrix zz, ze, ee;
    std::size_t count = 0;
};

struct Expectations {
    Expectations(std::size_t p, std::size_t m) : transition(p, p), output(p + 1, m), start(1, p) {}
    Expectations& operator+=(const Expectations& other);

    Regression transition;  ///< w on x
    Regression output;      ///< v on (x, 1), over the steps that are not wholly missing
    Regression start;       ///< x[0] - initial_mean on 1
    double log_likelihood = 0.0;
};

/// A missing output is one more hidden variable (Shumway and Stoffer, 1982).
/// @param diagonal_R  R is diagonal, and only the diagonal of the sum of v v' is wanted
Expectations expect(const StateSpaceModel& model, const StandardTrials& trials, bool diagonal_R,
                    const Execution& execution);

}  // namespace voxspan
