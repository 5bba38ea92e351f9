#include "voxspan/resample.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/signal/filtering.hpp"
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
/// The kernel reads whole vectors, so up to this far past what it needs.
constexpr std::size_t overreach = kernels::max_lanes<double>;
/// Threads share out this many blocks at a time, and are not worth starting for fewer than the second.
constexpr std::size_t shared_blocks = 128, fewest_shared_blocks = 16;

/// The coefficients of I0(beta sqrt(u)) = sum over k of ((beta / 2)^k / k!)^2 u^k, highest power first.
std::vector<double> kaiser_series(double beta) {
    std::vector<double> series{1.0};
    for (double k = 1.0, sum = 1.0; series.back() > 1e-12 * sum; ++k) {
        series.push_back(series.back() * beta * beta / (4.0 * k * k));
        sum += series.back();
    }
    return {series.rbegin(), series.rend()};
}

/// Row r holds sin(pi cutoff t) / t under a Kaiser window, at t = i - (taps / 2 - 1) - r / rows, with a gain of 1.
/// It starts after `margin` zeros, and a row of zeros ends the table.
///
/// A short signal costs less to filter than this table does to make, so its inner loops call no function.
Matrix windowed_sincs(std::size_t rows, std::size_t taps, std::size_t margin, double cutoff, double beta) {
    const std::vector<double> series = kaiser_series(beta);
    const double half = double(taps / 2), turn = pi * cutoff;
    std::vector<double> times(taps), sines(taps), cosines(taps), u(taps);
    for (std::size_t i = 0; i < taps; ++i) {
        times[i] = double(i) - (half - 1.0);
        sines[i] = std::sin(turn * times[i]);
        cosines[i] = std::cos(turn * times[i]);
    }

    Matrix table(rows + 2, margin + taps);
    for (std::size_t row = 0; 2 * row <= rows; ++row) {
        const Span<double> h = table.row(row).slice(margin);
        const double delay = double(row) / double(rows);
        const double sine = std::sin(turn * delay), cosine = std::cos(turn * delay);
        for (std::size_t i = 0; i < taps; ++i)
            u[i] = 1.0 - (times[i] - delay) * (times[i] - delay) * (1.0 / (half * half));
        for (const double coefficient : series) {
            for (std::size_t i = 0; i < taps; ++i) h[i] = h[i] * u[i] + coefficient;
        }
        for (std::size_t i = 0; i < taps; ++i) {
            h[i] *= times[i] == delay ? turn : (sines[i] * cosine - cosines[i] * sine) / (times[i] - delay);
        }
        const double scale = 1.0 / sum_of(taps, [&](std::size_t i) { return h[i]; });
        for (double& tap : h) tap *= scale;
        if (2 * row < rows) std::reverse_copy(h.begin(), h.end(), &table(rows - row, margin));  // it is even in t
    }
    return table;
}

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

        const std::size_t margin = (kernels::PolyphaseFilter::neighbours - 1) * pieces(from, to) + overreach;
        coefficients = windowed_sincs(rows, taps, margin, cutoff, beta);
        bank = {coefficients.data() + margin, rows, margin + taps, taps, to / common, from / common};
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

void Resampler::push(Signal chunk, std::vector<double>& output, std::size_t threads) {
    // Only NaN and infinities are refused: a caller that has removed an offset may be a little past the usual limit.
    if (!std::isfinite(sum_of(chunk.size(), [&](std::size_t i) { return chunk[i]; }))) check_samples(chunk, {"chunk"});
    if (filter_->bank.taps == 0) {
        output.insert(output.end(), chunk.begin(), chunk.end());
        return;
    }
    const std::size_t step = threads == 1 ? block_size : shared_blocks * block_size;
    for (std::size_t first = 0; first < chunk.size(); first += step) {
        const Signal block = chunk.slice(first, step);
        window_.insert(window_.end(), block.begin(), block.end());
        emit(output, block.size() < fewest_shared_blocks * block_size ? 1 : threads);
    }
}

void Resampler::flush(std::vector<double>& output) {
    if (filter_->bank.taps == 0) return;
    window_.resize(window_.size() + filter_->bank.taps / 2);
    emit(output, 1);
    reset();
}

void Resampler::visit(Archive& archive) {
    archive(window_, phase_);
    const kernels::PolyphaseFilter& bank = filter_->bank;
    archive.expect(bank.taps == 0 || (window_.size() < bank.taps && phase_ < bank.up));
}

// Output n starts at window_[(phase + n * down) / up], and is ready once all its taps lie in the window.
void Resampler::emit(std::vector<double>& output, std::size_t threads) {
    const kernels::PolyphaseFilter& bank = filter_->bank;
    if (window_.size() < bank.taps) return;
    const std::size_t count = pieces((window_.size() - bank.taps + 1) * bank.up - phase_, bank.down);
    output.resize(output.size() + count);
    window_.resize(window_.size() + overreach);
    const auto filter = [&, fresh = &*(output.end() - count)](std::size_t first, std::size_t size) {
        dispatch<kernels::Filtering>().resample(bank, window_.data(), phase_ + first * bank.down, size, fresh + first);
    };
    if (threads == 1) {
        filter(0, count);  // without a task, whose making would allocate
    } else {
        const std::size_t step = pieces(block_size * bank.up, bank.down);
        parallel_for(pieces(count, step), {threads, {}},
                     [&](std::size_t k, const Execution&) { filter(k * step, std::min(step, count - k * step)); });
    }
    window_.resize(window_.size() - overreach);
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
