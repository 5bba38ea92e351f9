#pragma once

#include <cmath>
#include <cstdint>
#include <random>

#include "voxspan/matrix.hpp"

namespace voxspan {

/// Standard normal numbers by the polar method. std::normal_distribution would differ between standard libraries.
class NormalSource {
public:
    explicit NormalSource(std::uint64_t seed) : bits_(seed) {}

    Matrix draw(std::size_t rows, std::size_t columns) {
        Matrix values(rows, columns);
        for (std::size_t i = 0; i < values.size(); i += 2) {
            double u, v, radius;
            do {
                u = uniform();
                v = uniform();
                radius = u * u + v * v;
            } while (radius >= 1.0 || radius == 0.0);
            const double factor = std::sqrt(-2.0 * std::log(radius) / radius);
            values.data()[i] = u * factor;
            if (i + 1 < values.size()) values.data()[i + 1] = v * factor;
        }
        return values;
    }

private:
    /// In [-1, 1).
    double uniform() { return static_cast<double>(static_cast<std::int64_t>(bits_() >> 11)) * 0x1p-52 - 1.0; }

    std::mt19937_64 bits_;
};

}  // namespace voxspan
