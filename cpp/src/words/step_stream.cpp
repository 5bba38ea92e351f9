#include "words/step_stream.hpp"

#include <algorithm>
#include <cmath>

#include "signal/sums.hpp"

namespace voxspan {
namespace {

constexpr std::size_t wide_group_length = (SpectrumStream::group - 1) * wide_hop + Mel::frame_length;

}  // namespace

StepStream::StepStream(std::size_t sample_rate, std::size_t most_samples, std::size_t extra_steps)
    : extra_steps_(extra_steps), intake_(sample_rate, wide_rate, wide_filter) {
    // This makes every buffer as large as it will need to be.
    const std::vector<double> silence(2 * most_samples);
    push(silence);
    push(silence);
    flush();
    reset();
}

void StepStream::flush() {
    intake_.flush(samples_);
    const std::size_t steps = Embedder::lookahead + extra_steps_;
    samples_.resize(samples_.size() + steps * step_frames * wide_hop + wide_group_length);
}

// The bands leave out any offset, but single precision has no digits to spare for one.
std::optional<Span<const Step>> StepStream::next() {
    if (samples_.size() < wide_group_length) return {};
    const double* x = samples_.data();
    const double unit = sum_of(wide_group_length, [=](std::size_t i) { return std::abs(x[i] - x[0]); }) + 1e-140;
    float scaled[wide_group_length];
    std::transform(x, x + wide_group_length, scaled,
                   [offset = x[0], scale = 1 / unit](double sample) { return float((sample - offset) * scale); });

    std::size_t starts[SpectrumStream::group];
    for (std::size_t t = 0; t < SpectrumStream::group; ++t) starts[t] = t * wide_hop;
    embedder_.add(scaled, {starts, SpectrumStream::group}, unit);
    samples_.erase(samples_.begin(), samples_.begin() + SpectrumStream::group * wide_hop);
    return embedder_.run();
}

void StepStream::reset() {
    intake_.reset();
    embedder_.reset();
    samples_.assign(wide_lead, 0.0);
}

void StepStream::visit(Archive& archive) {
    archive(intake_, embedder_, samples_);
    archive.expect(samples_.size() < wide_group_length);
}

}  // namespace voxspan
