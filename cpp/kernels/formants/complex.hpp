#pragma once

#include "kernels/lanes.hpp"

namespace voxspan::kernels::VOXSPAN_ISA {

/// One complex number in each lane.
struct Complex {
    Doubles re, im;

    /// The number at pair[0] + i pair[1], in every lane.
    static Complex of(const double* pair) { return {broadcast<Doubles>(pair[0]), broadcast<Doubles>(pair[1])}; }

    Complex conjugate() const { return {re, -im}; }
    Doubles norm() const { return re * re + im * im; }

    Complex operator+(Complex z) const { return {re + z.re, im + z.im}; }
    Complex operator-(Complex z) const { return {re - z.re, im - z.im}; }
    Complex operator*(Complex z) const { return {re * z.re - im * z.im, re * z.im + im * z.re}; }
    Complex operator*(Doubles x) const { return {re * x, im * x}; }
};

}  // namespace voxspan::kernels::VOXSPAN_ISA
