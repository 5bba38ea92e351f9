#pragma once

#include "kernels/simd/lanes.hpp"

namespace voxspan::kernels::VOXSPAN_ISA {

/// One complex number in each lane.
template <class Lanes>
struct ComplexOf {
    Lanes re, im;

    /// The number at pair[0] + i pair[1], in every lane.
    static ComplexOf of(const Scalar<Lanes>* pair) { return {broadcast<Lanes>(pair[0]), broadcast<Lanes>(pair[1])}; }

    ComplexOf conjugate() const { return {re, -im}; }
    ComplexOf over_i() const { return {im, -re}; }
    Lanes norm() const { return re * re + im * im; }

    ComplexOf operator+(ComplexOf z) const { return {re + z.re, im + z.im}; }
    ComplexOf operator-(ComplexOf z) const { return {re - z.re, im - z.im}; }
    ComplexOf operator*(ComplexOf z) const { return {re * z.re - im * z.im, re * z.im + im * z.re}; }
    ComplexOf operator*(Lanes x) const { return {re * x, im * x}; }
};

using Complex = ComplexOf<Doubles>;

}  // namespace voxspan::kernels::VOXSPAN_ISA
