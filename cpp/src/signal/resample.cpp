#include "voxspan/resample.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/signal.hpp"
#include "platform/archive.hpp"
#include "platform/dispatch.hpp"
#include "platform/parallel.hpp"
#include "signal/checks.hpp"
#include "signal/sums.hpp"
#include "voxspan/matrix.hpp"

namespace voxspan {
namespace {

/// Inputs are filtered in blocks of this many, which stay in the cache.
constexpr std::size_t block_size = 4096;

/// I0(x) = sum over k of ((x / 2)^k / k!)^2
double bessel_i0(double x) {
    double sum = 1.0;
    for (double k = 1.0, term = 1.0; term > 1e-12 * sum; ++k) {
        term *= x * x / (4.0 * k * k);
        sum += term;
    }
    return sum;
}

double sinc(double x) { return x == 0.0 ? 1.0 : std::sin(pi * x) / (pi * x); }

void check_rate(std::size_t rate) {
    require(Resampler::min_rate <= rate && rate <= Resampler::max_rate, "to resample, a sample rate must be from ",
            Resampler::min_rate, " to ", Resampler::max_rate, " Hz, not ", rate);
}

}  // namespace

/// A sinc under a Kaiser window, sized by Kaiser's formulas. Equal rates need no filter, and have no taps.
struct Resampler::Filter {
    Matrix coefficients;
    kernels::PolyphaseFilter bank{};

    Filter(std::size_t from, std::size_t to, const ResamplerOptions& options) {
        if (from == to) return;
        const double nyquist = std::min(1.0, double(to) / double(from));  // as a share of the input's
        const double cutoff = nyquist * (options.passband + options.stopband) / 2.0;
        const double transition = pi * nyquist * (options.stopband - options.passband);
        const double beta = 0.1102 * (options.attenuation - 8.7);
        const auto length = std::size_t((options.attenuation - 7.95) / (2.285 * transition)) + 1;
        const std::size_t taps = pieces(length, kernels::max_lanes<double>) * kernels::max_lanes<double>;

        // Interpolating between rows errs by (pi cutoff / rows)^2 / 8, so this many are as good as any more.
        const double enough = pi * cutoff * std::pow(10.0, options.attenuation / 40.0);
        const std::size_t common = std::gcd(from, to);
        const std::size_t rows = std::min(to / common, std::size_t(enough) + 1);

        coefficients = Matrix(rows + 1, taps);
        const double half = double(taps / 2);
        for (std::size_t row = 0; row <= rows; ++row) {
            const Span<double> h = coefficients.row(row);
            for (std::size_t i = 0; i < taps; ++i) {
                const double time = double(i) - (half - 1.0) - double(row) / double(rows);
                h[i] = sinc(cutoff * time) * bessel_i0(beta * std::sqrt(1.0 - (time / half) * (time / half)));
            }
            const double gain = std::accumulate(h.begin(), h.end(), 0.0);
            for (double& tap : h) tap /= gain;
        }
        bank = {coefficients.data(), rows, taps, to / common, from / common};
    }
};

Resampler::Resampler(std::size_t from, std::size_t to, const ResamplerOptions& options) {
    check_rate(from);
    check_rate(to);
    require(options.passband > 0.0 && options.stopband >= options.passband + 0.01 &&
                options.stopband <= 2.0 - options.passband,
            "passband must be above 0, and stopband from passband + 0.01 to 2 - passband");
    require(50.0 <= options.attenuation && options.attenuation <= 150.0, "attenuation must be from 50 to 150 dB");
    filter_ = std::make_shared<const Filter>(from, to, options);
    reset();
}

// Zeros stand before the signal, so that the filter's centre starts on its first sample.
void Resampler::reset() {
    window_.assign(std::max<std::size_t>(filter_->bank.taps / 2, 1) - 1, 0.0);
    phase_ = 0;
}

void Resampler::push(Signal chunk, std::vector<double>& output) {
    // Only NaN and infinities are refused: a caller that has removed an offset may be a little past the usual limit.
    if (!std::isfinite(sum_of(chunk.size(), [&](std::size_t i) { return chunk[i]; }))) check_samples(chunk, {"chunk"});
    if (filter_->bank.taps == 0) {
        output.insert(output.end(), chunk.begin(), chunk.end());
        return;
    }
    for (std::size_t first = 0; first < chunk.size(); first += block_size) {
        const Signal block = chunk.slice(first, block_size);
        window_.insert(window_.end(), block.begin(), block.end());
        emit(output);
    }
}

void Resampler::flush(std::vector<double>& output) {
    if (filter_->bank.taps == 0) return;
    window_.resize(window_.size() + filter_->bank.taps / 2);
    emit(output);
    reset();
}

void Resampler::visit(Archive& archive) {
    archive(window_, phase_);
    const kernels::PolyphaseFilter& bank = filter_->bank;
    archive.expect(bank.taps == 0 || (window_.size() < bank.taps && phase_ < bank.up));
}

// Output n starts at window_[(phase + n * down) / up], and is ready once all its taps lie in the window.
void Resampler::emit(std::vector<double>& output) {
    const kernels::PolyphaseFilter& bank = filter_->bank;
    if (window_.size() < bank.taps) return;
    const std::size_t count = pieces((window_.size() - bank.taps + 1) * bank.up - phase_, bank.down);
    output.resize(output.size() + count);
    dispatch<kernels::Filtering>().resample(bank, window_.data(), phase_, count, &*(output.end() - count));
    phase_ += count * bank.down;
    window_.erase(window_.begin(), window_.begin() + phase_ / bank.up);
    phase_ %= bank.up;
}

std::vector<double> resample(Signal x, std::size_t from, std::size_t to, const Execution& execution) {
    Resampler resampler(from, to);
    check_samples(x, {"x"});
    std::vector<double> output;
    output.reserve(pieces(x.size() * to, from));
    for (std::size_t first = 0; first < x.size(); first += block_size) {
        checkpoint(execution);
        resampler.push(x.slice(first, block_size), output);
    }
    resampler.flush(output);
    return output;
}

}  // namespace voxspan
