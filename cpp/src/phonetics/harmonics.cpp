#include "phonetics/harmonics.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

#include "signal/sums.hpp"

namespace voxspan::phonetics {

// With X and D for the transforms at a harmonic under the window and under its derivative, the harmonic's frequency is
// greater than was thought by -Im(D / X). Each counts by the root of |X|, less what the strongest may have leaked into
// it.
float instantaneous_pitch(Span<const float> frame, float pitch) {
    constexpr std::size_t harmonics = 8, shortest_reach = 40;
    constexpr float highest = 0.43f, furthest = 0.12f;  // a harmonic's frequency, and its change as a share
    const std::size_t middle = frame.size() / 2,
                      reach = std::clamp(std::size_t(1.5f / pitch), shortest_reach, middle - 1);
    const float omega = 2 * float(pi) * pitch, slope = float(pi) / float(reach + 1);

    float turn_re[harmonics], turn_im[harmonics], re[harmonics], im[harmonics] = {};
    const std::complex<float> first = std::polar(1.0f, -omega), window_turn = std::polar(1.0f, slope);
    std::complex<float> turn = first, window = 1.0f;
    const auto times = [](std::complex<float> a, std::complex<float> b) {
        return std::complex(a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real());
    };
    float X_re[harmonics], X_im[harmonics] = {}, D_re[harmonics] = {}, D_im[harmonics] = {};
    for (std::size_t h = 0; h < harmonics; ++h, turn = times(turn, first)) {
        turn_re[h] = turn.real(), turn_im[h] = turn.imag(), re[h] = 1.0f, X_re[h] = frame[middle];
    }
    // The window is even and its derivative odd, so the samples on both sides share each phase.
    for (std::size_t k = 1; k <= reach; ++k) {
        window = times(window, window_turn);
        const float w = (1 + window.real()) / 2, d = -slope * window.imag() / 2;
        const float even = frame[middle + k] + frame[middle - k], odd = frame[middle + k] - frame[middle - k];
        for (std::size_t h = 0; h < harmonics; ++h) {
            const float cosine = re[h] * turn_re[h] - im[h] * turn_im[h],
                        sine = re[h] * turn_im[h] + im[h] * turn_re[h];
            re[h] = cosine, im[h] = sine;
            X_re[h] += w * even * cosine, X_im[h] += w * odd * sine;
            D_re[h] += d * odd * cosine, D_im[h] += d * even * sine;
        }
    }

    double sizes[harmonics];
    for (std::size_t h = 0; h < harmonics; ++h)
        sizes[h] = std::sqrt(double(X_re[h]) * X_re[h] + double(X_im[h]) * X_im[h] + 1e-300);
    const double leakage = 0.03 * *std::max_element(sizes, sizes + harmonics);
    double change = 0.0, total = 1e-300;
    for (std::size_t h = 0; h < harmonics && float(h + 1) * pitch < highest; ++h) {
        const double excess = (double(D_re[h]) * X_im[h] - double(D_im[h]) * X_re[h]) / (sizes[h] * sizes[h]);
        const double weight = std::sqrt(std::max(sizes[h] - leakage, 0.0));
        change += weight * std::clamp<double>(excess / (double(h + 1) * omega), -furthest, furthest);
        total += weight;
    }
    return pitch * float(1 + change / total);
}

}  // namespace voxspan::phonetics
