// Seeded signals whose answers are known, and dense algebra that owes nothing to the library.
#pragma once

#include <doctest/doctest.h>

#include <cmath>
#include <stdexcept>
#include <string>
#include <vector>

#include "voxspan/voxspan.hpp"

/// The expression throws std::invalid_argument, with these words in its message.
#define CHECK_REFUSED(words, ...) CHECK_THROWS_WITH_AS((__VA_ARGS__), doctest::Contains(words), std::invalid_argument)

namespace voxspan::testing {

using std::size_t;
using Samples = std::vector<double>;

constexpr double pi = 3.14159265358979323846;

Samples noise(size_t size, unsigned seed, double deviation = 1.0);
Samples tone(double hertz, size_t rate, size_t size);

/// Pulses at 120 Hz through resonators that glide from one set of formants to another, under a smooth envelope.
Samples glide(const Samples& from, const Samples& to, double seconds, size_t rate);

/// A made-up word, "eye", "you", "wee" or "air", between pauses of `pause` seconds and over a faint hiss.
Samples word(const std::string& name, double seconds = 0.4, size_t rate = 8000);
constexpr double pause = 0.3;

/// Knows "eye", "you" and, as the integer 7, "wee".
const Recognizer& vocabulary();

Samples joined(const std::vector<Samples>& parts);
Samples with_nan(Samples x);

inline Signal entries(const Matrix& a) { return {a.data(), a.size()}; }

/// The largest difference. A NaN equals only a NaN, and sizes that differ are infinitely far apart.
double gap(Signal a, Signal b);
inline double gap(const Matrix& a, const Matrix& b) { return gap(entries(a), entries(b)); }

Matrix product(const Matrix& a, const Matrix& b);
Matrix transpose(const Matrix& a);
/// a + weight * b
Matrix sum(Matrix a, const Matrix& b, double weight = 1.0);

struct Inverse {
    Matrix matrix;
    double log_determinant;
};

/// Of a positive definite matrix, by Gauss-Jordan elimination.
Inverse invert(Matrix a);

/// One output, and poles at 0.95 exp(+-2 pi i / 10).
StateSpaceModel oscillator();

}  // namespace voxspan::testing
