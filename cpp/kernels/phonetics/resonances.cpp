#include "kernels/phonetics/resonances.hpp"

#include "kernels/phonetics/noisy_autoregression.hpp"
#include "kernels/phonetics/periodicity.hpp"
#include "kernels/phonetics/power_spectra.hpp"

namespace voxspan::kernels::phonetics::VOXSPAN_ISA {
namespace {

/// A(z) at `Count` points. Dividing A by the real quadratic with the roots z and conj(z) takes half the work of
/// Horner's rule: b_j = a_j + 2 re(z) b_(j-1) - |z|^2 b_(j-2), and A(z) = b_p - conj(z) b_(p-1).
template <size_t Count>
void evaluate(const Doubles* a, size_t order, const Complex* z, Complex* values) {
    Sums<Doubles, Count> b, before;
    for (size_t j = 0; j <= order; ++j) {
        for (size_t k = 0; k < Count; ++k) {
            const Doubles next = (a[j] - z[k].norm() * before[k]) + 2 * z[k].re * b[k];
            before[k] = b[k];
            b[k] = next;
        }
    }
    for (size_t k = 0; k < Count; ++k) values[k] = {b[k] - z[k].re * before[k], z[k].im * before[k]};
}

/// All roots of z^p + a_1 z^(p-1) + ... + a_p by the Durand-Kerner iteration,
///     z_i <- z_i - A(z_i) / product over j != i of (z_i - z_j).
/// They start spread round a circle, as a vocal tract's poles are, and off the real axis's symmetry.
void find_roots(const Doubles* a, size_t order, Complex* z) {
    const double turn = 6.283185307179586 / double(order);
    for (size_t i = 0; i < order; ++i) {
        const double start[] = {0.92 * __builtin_cos(turn * (double(i) + 0.4)),
                                0.92 * __builtin_sin(turn * (double(i) + 0.4))};
        z[i] = Complex::of(start);
    }
    for (size_t iteration = 0; iteration < 60; ++iteration) {
        Doubles largest_step{};
        Complex values[Resonances::max_order];
        in_blocks<3>(order, [&](auto count, size_t first) { evaluate<count>(a, order, z + first, values + first); });
        for (size_t i = 0; i < order; ++i) {
            // The root that has just moved comes last, so that the product need not wait for it.
            Complex product{a[0], Doubles{}};
            for (size_t j = i + 1; j < order; ++j) product = product * (z[i] - z[j]);
            for (size_t j = 0; j < i; ++j) product = product * (z[i] - z[j]);
            const Complex step = values[i] * product.conjugate() * (1 / (product.norm() + 1e-300));
            z[i] = z[i] - step;
            largest_step = max(largest_step, step.norm());
        }
        // Convergence is quadratic, so after steps of 1e-3 the error is far below a hertz.
        if (!any(largest_step > 1e-6)) break;
    }
}

void poles(const double* spectra, const double* noises, size_t count, const Resonances::Model& model, double* out) {
    constexpr size_t lanes = lane_count<Doubles>;
    NoisyAutoregression fitted(model);
    Complex z[Resonances::max_order];
    for (size_t first = 0; first < count; first += lanes) {
        const auto gather = [&](const double* table, Doubles* into) {
            const double* rows[lanes];
            for (size_t lane = 0; lane < lanes; ++lane)
                rows[lane] = table + min(first + lane, count - 1) * Resonances::bins;
            interleave(rows, model.edge + 1, into);
        };
        gather(spectra, fitted.observed.data());
        gather(noises, fitted.noise.data());
        fitted.fit();
        find_roots(fitted.polynomial(), model.order, z);
        for (size_t i = 0; i < model.order; ++i) {
            double* pole = out + 2 * (first * model.order + i);
            scatter(z[i].re, count - first, pole, 2 * model.order);
            scatter(z[i].im, count - first, pole + 1, 2 * model.order);
        }
    }
}

}  // namespace
}  // namespace voxspan::kernels::phonetics::VOXSPAN_ISA

namespace voxspan::kernels {

template <>
phonetics::Resonances compiled<phonetics::Resonances, this_instruction_set>() {
    using namespace phonetics::VOXSPAN_ISA;
    return {power_spectra, periodicity, poles};
}

}  // namespace voxspan::kernels
