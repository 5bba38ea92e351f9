#include "support.hpp"

#include <algorithm>
#include <map>
#include <random>

namespace voxspan::testing {

// By Box and Muller, since std::normal_distribution differs between standard libraries.
Samples noise(size_t size, unsigned seed, double deviation) {
    std::mt19937 random(seed);
    const auto uniform = [&] { return (double(random()) + 0.5) / 0x1p32; };
    Samples x(size);
    for (double& sample : x) {
        const double radius = std::sqrt(-2 * std::log(uniform()));
        sample = deviation * radius * std::cos(2 * pi * uniform());
    }
    return x;
}

Samples tone(double hertz, size_t rate, size_t size) {
    Samples x(size);
    for (size_t t = 0; t < size; ++t) x[t] = std::sin(2 * pi * hertz * t / rate);
    return x;
}

Samples glide(const Samples& from, const Samples& to, double seconds, size_t rate) {
    Samples x(size_t(seconds * rate));
    double source = 0.0;
    for (size_t t = 0; t < x.size(); ++t) x[t] = source = 0.9 * source + (t % (rate / 120) == 0) - 120.0 / rate;
    for (size_t k = 0; k < from.size(); ++k) {
        const double radius = std::exp(-pi * (50 + 0.03 * from[k]) / rate);
        double last = 0.0, before = 0.0;
        for (size_t t = 0; t < x.size(); ++t) {
            const double hertz = from[k] + (to[k] - from[k]) * t / x.size();
            const double a = 2 * radius * std::cos(2 * pi * hertz / rate), b = -radius * radius;
            x[t] = (1 - a - b) * x[t] + a * last + b * before;
            before = last;
            last = x[t];
        }
    }
    for (size_t t = 0; t < x.size(); ++t) x[t] *= 0.1 * std::min(1.0, std::min(t, x.size() - t) / (0.03 * rate));
    return x;
}

Samples word(const std::string& name, double seconds, size_t rate) {
    const Samples a{750, 1200, 2500}, i{300, 2300, 3000}, u{320, 800, 2300}, e{550, 1900, 2600}, r{480, 1300, 1650};
    const std::map<std::string, std::vector<Samples>> vowels{
        {"eye", {a, i}}, {"you", {i, u}}, {"wee", {u, i}}, {"air", {e, r}}};
    const Samples quiet(size_t(pause * rate));
    Samples x = joined({quiet, glide(vowels.at(name)[0], vowels.at(name)[1], seconds, rate), quiet});
    const Samples hiss = noise(x.size(), unsigned(x.size()), 1e-4);
    for (size_t t = 0; t < x.size(); ++t) x[t] += hiss[t];
    return x;
}

const Recognizer& vocabulary() {
    static const Recognizer known = [] {
        Recognizer recognizer(8000);
        recognizer.add(word("eye"), "eye");
        recognizer.add(word("you"), "you");
        recognizer.add(word("wee"), 7);
        return recognizer;
    }();
    return known;
}

Samples joined(const std::vector<Samples>& parts) {
    Samples x;
    for (const Samples& part : parts) x.insert(x.end(), part.begin(), part.end());
    return x;
}

Samples with_nan(Samples x) {
    x[x.size() / 2] = NAN;
    return x;
}

double gap(Signal a, Signal b) {
    if (a.size() != b.size()) return INFINITY;
    double largest = 0.0;
    for (size_t k = 0; k < a.size(); ++k) {
        if (std::isnan(a[k]) != std::isnan(b[k])) return INFINITY;
        largest = std::fmax(largest, std::abs(a[k] - b[k]));
    }
    return largest;
}

Matrix product(const Matrix& a, const Matrix& b) {
    Matrix c(a.rows(), b.columns());
    for (size_t i = 0; i < c.rows(); ++i) {
        for (size_t j = 0; j < c.columns(); ++j) {
            for (size_t k = 0; k < a.columns(); ++k) c(i, j) += a(i, k) * b(k, j);
        }
    }
    return c;
}

Matrix transpose(const Matrix& a) {
    Matrix b(a.columns(), a.rows());
    for (size_t k = 0; k < a.size(); ++k) b(k % a.columns(), k / a.columns()) = a.data()[k];
    return b;
}

Matrix sum(Matrix a, const Matrix& b, double weight) {
    for (size_t k = 0; k < a.size(); ++k) a.data()[k] += weight * b.data()[k];
    return a;
}

Inverse invert(Matrix a) {
    const size_t n = a.rows();
    double log_determinant = 0.0;
    for (size_t k = 0; k < n; ++k) {
        const double pivot = a(k, k);
        log_determinant += std::log(pivot);
        a(k, k) = 1.0;
        for (double& entry : a.row(k)) entry /= pivot;
        for (size_t i = 0; i < n; ++i) {
            if (i == k) continue;
            const double factor = a(i, k);
            a(i, k) = 0.0;
            for (size_t j = 0; j < n; ++j) a(i, j) -= factor * a(k, j);
        }
    }
    return {a, log_determinant};
}

StateSpaceModel oscillator() {
    const double c = 0.95 * std::cos(0.2 * pi), s = 0.95 * std::sin(0.2 * pi);
    return StateSpaceModel({{c, -s}, {s, c}}, {{1, 0}}, {{1, 0}, {0, 1}}, {{0.5}});
}

}  // namespace voxspan::testing
