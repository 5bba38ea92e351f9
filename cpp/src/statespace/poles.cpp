#include "statespace/poles.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "platform/lapack.hpp"
#include "platform/require.hpp"
#include "signal/sums.hpp"
#include "statespace/algebra.hpp"
#include "voxspan/statespace.hpp"

namespace voxspan {
namespace {

using Complex = std::complex<double>;
using ComplexVector = std::vector<Complex>;

/// Nearer to 1 than this, a radius counts as on the unit circle.
constexpr double stable_radius = 1 - 1e-10;

/// A power of norm below one proves it, at a fraction of the cost of the eigenvalues.
bool is_clearly_stable(Matrix A) {
    for (int squarings = 0; squarings < 14; ++squarings) {
        const double norm = squared_norm(A);
        if (norm < 0.5) return true;
        if (!(norm < 1e12)) break;
        A = A * A;
    }
    return false;
}

ComplexVector apply(const Matrix& M, const ComplexVector& x) {
    ComplexVector y(M.rows());
    for (std::size_t i = 0; i < M.rows(); ++i) y[i] = std::inner_product(x.begin(), x.end(), &M(i, 0), Complex{});
    return y;
}

/// a'b, without conjugation.
Complex bilinear(const ComplexVector& a, const ComplexVector& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), Complex{});
}

ComplexVector conjugate(ComplexVector x) {
    for (Complex& entry : x) entry = std::conj(entry);
    return x;
}

/// The mode's coordinate is u = w'x / w'v, which follows u[t + 1] = z u[t] + noise. A real mode adds C v u to the
/// outputs, and a pair adds twice its real part. Returns the variance of that, summed over the outputs.
double output_variance(const lapack::Eigentriple& mode, const ComplexVector& shape, const Matrix& Q) {
    const ComplexVector Qw = apply(Q, mode.left);
    // Where A lacks eigenvectors, w'v is zero; the repeated poles then come out with equal and dominant variances.
    const Complex overlap = bilinear(mode.left, mode.right);
    const Complex gain = 1.0 / (std::abs(overlap) > 1e-30 ? overlap : 1e-30);
    const double power = std::norm(gain) * bilinear(conjugate(mode.left), Qw).real() / (1 - std::norm(mode.value));
    const double own = bilinear(conjugate(shape), shape).real() * power;
    if (mode.value.imag() == 0.0) return std::max(own, 0.0);
    const Complex square = gain * gain * bilinear(mode.left, Qw) / (1.0 - mode.value * mode.value);
    return std::max(2 * own + 2 * (bilinear(shape, shape) * square).real(), 0.0);
}

ComplexVector normalized(ComplexVector shape) {
    const Complex peak =
        *std::max_element(shape.begin(), shape.end(), [](Complex a, Complex b) { return std::abs(a) < std::abs(b); });
    if (peak == 0.0) return shape;
    for (Complex& entry : shape) entry = entry == peak ? 1.0 : entry / peak;
    return shape;
}

/// Turns the modes' variances into shares.
void divide_variance(std::vector<Mode>& found, const Matrix& R) {
    const auto lasts = [](const Mode& mode) { return std::isinf(mode.share); };
    double total = trace(R);
    for (const Mode& mode : found) total += mode.share;
    const auto lasting = std::count_if(found.begin(), found.end(), lasts);
    for (Mode& mode : found) mode.share = lasts(mode) ? 1.0 / lasting : total > 0.0 ? mode.share / total : 0.0;
}

}  // namespace

// A is the sum of z v w' / w'v over its eigenvalues.
Matrix stabilized(Matrix A) {
    // Nearly repeated eigenvalues make that sum inexact, so the result is looked at again.
    for (int attempt = 0; !is_clearly_stable(A); ++attempt) {
        double largest = 0.0;
        Matrix moved = A;
        for (const lapack::Eigentriple& mode : lapack::eigentriples(A)) {
            const double radius = std::abs(mode.value);
            largest = std::max(largest, radius);
            if (radius < stable_radius) continue;
            const double copies = mode.value.imag() == 0.0 ? 1.0 : 2.0;
            const Complex change = mode.value * (std::min(0.999, 1 / radius) / radius - 1);
            const Complex weight = copies * change / bilinear(mode.left, mode.right);
            for (std::size_t i = 0; i < A.rows(); ++i) {
                for (std::size_t j = 0; j < A.rows(); ++j)
                    moved(i, j) += (weight * mode.right[i] * mode.left[j]).real();
            }
        }
        if (largest < stable_radius) break;
        const bool trusted = attempt < 2 && squared_norm(moved) < 1e4 * squared_norm(A);
        A = trusted ? moved : (0.999 / largest) * A;
    }
    return A;
}

std::vector<Mode> modes(const StateSpaceModel& model, double sample_rate) {
    validate(model);
    require(sample_rate > 0.0 && std::isfinite(sample_rate), "sample_rate must be positive and finite, not ",
            sample_rate);
    std::vector<Mode> found;
    for (const lapack::Eigentriple& mode : lapack::eigentriples(model.A)) {
        const double decay = 0.0 - std::log(std::abs(mode.value)), angle = std::abs(std::arg(mode.value));
        const double damping = std::isinf(decay) ? 1.0 : decay == 0.0 ? 0.0 : decay / std::hypot(decay, angle);
        const ComplexVector shape = apply(model.C, mode.right);
        const bool seen = std::any_of(shape.begin(), shape.end(), [](Complex entry) { return entry != 0.0; });
        const bool decays = std::abs(mode.value) < stable_radius;
        const double variance = !seen ? 0.0 : decays ? output_variance(mode, shape, model.Q) : HUGE_VAL;
        found.push_back({mode.value, angle * sample_rate / (2 * pi), decay * sample_rate / pi, damping, variance,
                         normalized(shape)});
    }
    divide_variance(found, model.R);
    std::sort(found.begin(), found.end(), [](const Mode& a, const Mode& b) {
        return std::pair(a.frequency, a.bandwidth) < std::pair(b.frequency, b.bandwidth);
    });
    return found;
}

}  // namespace voxspan
