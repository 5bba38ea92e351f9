#include "phonetics/candidates.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

#include "platform/dispatch.hpp"
#include "signal/sums.hpp"

namespace voxspan::phonetics {
namespace {

/// The ceilings rise in equal ratios. Each model has five formants and one more pair of poles for the voice's slope.
constexpr double lowest_ceiling = 4900.0;
constexpr double highest_ceiling = 7000.0;
constexpr std::size_t ceiling_count = 3;
constexpr double formant_poles = 10.0, slope_poles = 2.0;
constexpr double lowest_formant = 140.0;

Matrix cosine_table(std::size_t edge) {
    std::vector<double> circle(2 * edge);
    for (std::size_t k = 0; k < circle.size(); ++k) circle[k] = std::cos(pi * double(k) / double(edge));
    Matrix cosines(edge + 1, Resonances::max_order + 1);
    for (std::size_t k = 0; k <= edge; ++k) {
        for (std::size_t lag = 0; lag < cosines.columns(); ++lag) cosines(k, lag) = circle[k * lag % circle.size()];
    }
    return cosines;
}

/// A bin that barely rises above the noise needs more than one frame to be seen, so it is averaged with its
/// neighbours in time. A strong bin keeps its own frame's value.
void steady_spectrum(const Matrix& spectra, std::size_t t, Span<const double> noise, Span<double> out) {
    constexpr std::size_t reach = 4;
    constexpr double strong = 10.0;  // over the noise
    const std::size_t first = t - std::min(t, reach), stop = std::min(t + reach + 1, spectra.rows());
    for (std::size_t u = first; u < stop; ++u) {
        for (std::size_t k = 0; k < bins; ++k) out[k] += spectra(u, k);
    }
    for (std::size_t k = 0; k < bins; ++k) {
        const double mean = out[k] / double(stop - first);
        const double own_share = mean / (mean + strong * noise[k]);
        out[k] = mean + own_share * (spectra(t, k) - mean);
    }
}

float noise_share(double frequency, Span<const double> spectrum, Span<const double> noise) {
    constexpr std::size_t width = 7;  // bins: about the spacing of a woman's harmonics
    const auto first = std::min(std::size_t(frequency / bin_width + 0.5) - width / 2, bins - width);
    const auto total = [&](Span<const double> powers) {
        return sum_of(width, [&](std::size_t k) { return powers[first + k]; });
    };
    return float(std::min(1.0, total(noise) / total(spectrum)));
}

Poles as_resonances(Span<const std::complex<double>> roots, double ceiling, Span<const double> spectrum,
                    Span<const double> noise) {
    Poles poles;
    for (const std::complex<double> z : roots) {
        if (!(z.imag() > 0.0)) continue;
        const float frequency = std::atan2(float(z.imag()), float(z.real())) * float(ceiling / pi);
        if (frequency < lowest_formant || frequency > ceiling - 50) continue;
        const float bandwidth = std::max(1.0f, -std::log(float(std::norm(z))) * float(ceiling / pi));
        Pole next{frequency, bandwidth, noise_share(frequency, spectrum, noise)};
        for (std::size_t k = 0; k < poles.count; ++k) {
            if (next.frequency < poles.items[k].frequency) std::swap(next, poles.items[k]);
        }
        if (poles.count < Poles::most) poles.items[poles.count++] = next;
    }
    return poles;
}

}  // namespace

// A narrow recording cuts a model's band short, and the model keeps its density of poles.
ModelPool::ModelPool(double band, std::size_t max_iterations)
    : edge_(std::size_t(std::min(band, highest_ceiling) / bin_width)), max_iterations_(max_iterations) {
    for (std::size_t k = 0; k < ceiling_count; ++k) {
        const double ceiling =
            lowest_ceiling * std::pow(highest_ceiling / lowest_ceiling, double(k) / double(ceiling_count - 1));
        const std::size_t edge = std::min(edge_, std::size_t(ceiling / bin_width));
        const auto order = std::size_t(std::lround(slope_poles + formant_poles * double(edge) * bin_width / ceiling));
        if (models_.empty() || models_.back().edge != edge || models_.back().order != order) {
            models_.push_back({edge, order, cosine_table(edge)});
        }
    }
}

MatrixOf<Poles> ModelPool::fit(const Measurements& frames, const Background& background, std::size_t first,
                               std::size_t stop) const {
    const std::size_t count = stop - first;
    Matrix spectra(count, bins), noises(count, bins);
    for (std::size_t t = 0; t < count; ++t) {
        if (max_iterations_ > 0) std::copy_n(background.noise(first + t).begin(), bins, noises.row(t).begin());
        steady_spectrum(frames.spectra, first + t, noises.row(t), spectra.row(t));
    }

    MatrixOf<Poles> poles(count, models_.size());
    for (std::size_t k = 0; k < models_.size(); ++k) {
        const Model& model = models_[k];
        MatrixOf<std::complex<double>> roots(count, model.order);
        dispatch<Resonances>().poles(spectra.data(), noises.data(), count,
                                     {model.edge, model.order, max_iterations_, model.cosines.data()},
                                     reinterpret_cast<double*>(roots.data()));
        for (std::size_t t = 0; t < count; ++t) {
            poles(t, k) = as_resonances(roots.row(t), double(model.edge) * bin_width, spectra.row(t), noises.row(t));
        }
    }
    return poles;
}

}  // namespace voxspan::phonetics
