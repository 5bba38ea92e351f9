#include "words/spectrum_stream.hpp"

#include <algorithm>
#include <cmath>

#include "platform/dispatch.hpp"
#include "words/conditioning.hpp"

namespace voxspan {
namespace {

constexpr std::size_t frame_length = LogSubspace::frame_length;
constexpr std::size_t group_length = (SpectrumStream::group - 1) * analysis_hop + frame_length;

}  // namespace

SpectrumStream::SpectrumStream(std::size_t sample_rate)
    : most_samples_(group * analysis_hop * sample_rate / analysis_rate),
      intake_(sample_rate, analysis_rate, analysis_filter) {
    // Two of the longest blocks make every buffer as large as it will need to be.
    const std::vector<double> silence(2 * most_samples_);
    push(silence);
    push(silence);
    reset();
}

void SpectrumStream::push(Signal block) {
    intake_.push(block, resampled_);
    condition();
}

void SpectrumStream::flush() {
    intake_.flush(resampled_);
    condition();
    ended_ = true;
}

// A high-pass filter at 13 Hz takes the place of removing the mean; pre-emphasis follows.
void SpectrumStream::condition() {
    constexpr double pole = 0.99;
    for (const double input : resampled_) {
        double output = input - last_input_ + pole * last_output_;
        if (std::abs(output) < 1e-140) output = 0.0;  // its decay would end in slow, subnormal numbers
        samples_.push_back(output - pre_emphasis * last_output_);
        last_input_ = input;
        last_output_ = output;
    }
    resampled_.clear();
}

Span<const SpectrumStream::Frame> SpectrumStream::next() {
    if (samples_.size() < (ended_ ? frame_length : group_length)) return {};
    const Signal x = Signal(samples_).slice(0, group_length);
    const std::size_t count = (x.size() - frame_length) / analysis_hop + 1;

    double peak = 1e-140;
    for (const double sample : x) peak = std::max(peak, std::abs(sample));
    float scaled[group_length];
    std::transform(x.begin(), x.end(), scaled, [scale = 1 / peak](double sample) { return float(sample * scale); });

    constexpr std::size_t stride = kernels::max_lanes<float>;
    std::size_t starts[group];
    float spectra[band_count * stride];
    for (std::size_t t = 0; t < group; ++t) starts[t] = t * analysis_hop;
    dispatch<LogSubspace>().spectra(scaled, starts, count, bands().synthesis.data(), spectra, stride);
    for (std::size_t t = 0; t < count; ++t) {
        for (std::size_t b = 0; b < band_count; ++b) frames_[t][b] = spectra[b * stride + t] * (peak * peak);
    }
    samples_.erase(samples_.begin(), samples_.begin() + count * analysis_hop);
    return {frames_.data(), count};
}

void SpectrumStream::reset() {
    intake_.reset();
    samples_.clear();
    last_input_ = last_output_ = 0.0;
    ended_ = false;
}

void SpectrumStream::visit(Archive& archive) {
    archive(intake_, samples_, last_input_, last_output_);
    archive.expect(samples_.size() < 2 * group_length);
}

}  // namespace voxspan
