#include "voxspan/features.hpp"

#include <algorithm>
#include <cmath>

#include "platform/parallel.hpp"
#include "signal/checks.hpp"
#include "signal/sums.hpp"
#include "words/front_end.hpp"
#include "words/spectrum_stream.hpp"

namespace voxspan {

Features features(Signal x, std::size_t sample_rate, const Execution& execution) {
    constexpr double least_log_power = -30.0;  // below the rounding of 16-bit audio; digital silence would give -inf
    SpectrumStream stream(checked_word_rate(sample_rate));
    check_signal(x, {"x"}, std::size_t(std::ceil(Recognizer::min_seconds * double(sample_rate))));

    const std::size_t count =
        (pieces(x.size() * analysis_rate, sample_rate) - LogSubspace::frame_length) / analysis_hop + 1;
    const MatrixOf<float>& transform = bands().transform;
    Features result{{}, {}, Matrix(count, band_count), Matrix(count, transform.rows())};
    for (std::size_t b = 0; b < band_count; ++b) result.frequencies.push_back(centre_frequency(b));

    const auto add = [&](const SpectrumStream::Frame& frame) {
        const std::size_t t = result.times.size();
        result.times.push_back((frame_start(t) + frame_end(t)) / 2);
        const Span<double> spectrum = result.spectra.row(t);
        for (std::size_t b = 0; b < band_count; ++b) spectrum[b] = std::max(std::log(frame[b]), least_log_power);
        for (std::size_t k = 0; k < transform.rows(); ++k) {
            result.cepstra(t, k) = sum_of(band_count, [&](std::size_t b) { return transform(k, b) * spectrum[b]; });
        }
    };
    for (std::size_t first = 0; first < x.size(); first += stream.most_samples()) {
        checkpoint(execution);
        stream.push(x.slice(first, stream.most_samples()));
        if (first + stream.most_samples() >= x.size()) stream.flush();
        for (auto frames = stream.next(); !frames.empty(); frames = stream.next())
            std::for_each(frames.begin(), frames.end(), add);
    }
    return result;
}

}  // namespace voxspan
