// Exits with 0 if NaN keeps its meaning in the library, whatever flags this project has.

#include <cmath>
#include <cstdint>
#include <cstring>
#include <voxspan/voxspan.hpp>

int main() {
    const std::uint64_t nan_bits = 0x7ff8000000000000;
    std::vector<double> y{1, 0, 3};
    std::memcpy(&y[1], &nan_bits, sizeof nan_bits);

    // A constant with a prior of N(0, 1), seen twice with a noise variance of 1, has the mean (1 + 3) / 3.
    const voxspan::StateSpaceModel constant({{1}}, {{1}}, {{0}}, {{1}});
    if (std::lround(3000 * voxspan::smooth(constant, y).means(1, 0)) != 4000) return 1;
    if (voxspan::modes(constant, 1).size() != 1) return 2;  // this calls LAPACK
    try {
        voxspan::resample(y, 16000, 8000);
    } catch (const std::invalid_argument&) {
        return 0;
    }
    return 3;
}
