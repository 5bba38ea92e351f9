// The recipe of Smith, de Freitas, Robinson and Niranjan (1999), section 4: at 16 kHz, frames of 15 ms every 7.5 ms,
// the mean removed, a Hamming window, silent frames left out, order 8, and frequencies from the eigenvalues of A.

#include "phonetics/paper.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

#include "phonetics/background.hpp"
#include "platform/lapack.hpp"
#include "platform/parallel.hpp"
#include "signal/windows.hpp"

namespace voxspan::phonetics {
namespace {

constexpr std::size_t paper_length = 240;
constexpr std::size_t order = 8;

/// A pole z stands for the frequency arg z / 2 pi and the bandwidth -log |z| / pi, in units of the sample rate.
void read_poles(const Matrix& A, Row& row) {
    std::vector<std::pair<double, double>> resonances;
    for (const lapack::Eigentriple& triple : lapack::eigentriples(A)) {
        const std::complex<double> z = triple.value;
        if (z.imag() > 0.0) resonances.emplace_back(std::arg(z) * rate / (2 * pi), -std::log(std::abs(z)) * rate / pi);
    }
    std::sort(resonances.begin(), resonances.end());
    for (std::size_t k = 0; k < std::min(resonances.size(), FormantOptions::max_count); ++k) {
        std::tie(row.frequencies[k], row.bandwidths[k]) = resonances[k];
    }
}

class PaperAnalyser final : public Analyser {
public:
    PaperAnalyser(double band, const FormantOptions& options)
        : edge_(std::size_t(band / bin_width)), hop_(paper_hop(options)), window_(hamming(paper_length)) {
        fitting_.order = order;
        fitting_.iterations = options.iterations.value_or(50);
        fitting_.init.method = options.init;
    }

    Framing framing() const override { return {paper_length, hop_, pieces(2 * rate, hop_), pieces(rate, hop_)}; }

    // The paper leaves its silence threshold open. Here it lies where the pooled method's does: just above the noise.
    std::vector<Row> analyse(Signal x, std::size_t first, std::size_t count,
                             const Execution& execution) const override {
        const Measurements measured = measure_frames(x);
        const Background background(measured, edge_);
        std::vector<Row> rows(count);
        std::vector<std::size_t> sounding;
        std::vector<double> frames;
        for (std::size_t t = 0; t < count; ++t) {
            const std::size_t start = (first + t) * hop_;
            const std::size_t nearest = measured.nearest(start + paper_length / 2);
            const Sound sound = background.sound(nearest);
            rows[t].voice = measured.voice[nearest];
            if (sound == Sound::pause) continue;
            sounding.push_back(t);
            append_windowed(x.slice(start, paper_length), frames);
        }
        if (sounding.empty()) return rows;

        const FrameFits fits = fit_frames(frames, paper_length, fitting_, execution);
        for (std::size_t k = 0; k < sounding.size(); ++k) {
            if (fits.valid[k]) read_poles(Matrix(fits.models.A.row(k), order), rows[sounding[k]]);
        }
        return rows;
    }

private:
    void append_windowed(Signal frame, std::vector<double>& frames) const {
        const double mean = sum_of(frame.size(), [&](std::size_t i) { return frame[i]; }) / paper_length;
        for (std::size_t i = 0; i < paper_length; ++i) frames.push_back((frame[i] - mean) * window_[i]);
    }

    std::size_t edge_, hop_;
    std::vector<double> window_;
    FrameOptions fitting_;
};

}  // namespace

std::unique_ptr<Analyser> paper_analyser(double band, const FormantOptions& options) {
    return std::make_unique<PaperAnalyser>(band, options);
}

}  // namespace voxspan::phonetics
