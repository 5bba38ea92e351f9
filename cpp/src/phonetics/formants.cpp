#include <algorithm>

#include "phonetics/block_stream.hpp"
#include "phonetics/paper.hpp"
#include "phonetics/pooled.hpp"

namespace voxspan {
namespace {

constexpr std::string_view formant_layout = "FormantStream 2";

auto fields(FormantOptions& options) {
    return std::tie(options.count, options.time_step, options.method, options.init, options.iterations);
}

std::unique_ptr<phonetics::Analyser> make_analyser(std::size_t sample_rate, const FormantOptions& options) {
    phonetics::check_rate_and_step(sample_rate, options.time_step.value_or(FormantOptions::min_time_step));
    require(1 <= options.count && options.count <= FormantOptions::max_count, "count must be from 1 to ",
            FormantOptions::max_count, ", not ", options.count);
    require(options.iterations.value_or(0) <= FormantOptions::max_iterations, "iterations must be at most ",
            FormantOptions::max_iterations);

    // The resampler's edge, where it is 3 dB down, lies a little above this.
    const double band =
        sample_rate == phonetics::rate ? phonetics::rate / 2.0 : 0.465 * double(std::min(sample_rate, phonetics::rate));
    if (options.method == FormantMethod::paper) return phonetics::paper_analyser(band, options);
    return std::make_unique<phonetics::PooledAnalyser>(band, options);
}

double time_step_of(const FormantOptions& options) {
    if (options.method == FormantMethod::paper) return double(phonetics::paper_hop(options)) / phonetics::rate;
    return options.time_step.value_or(double(phonetics::hop) / phonetics::rate);
}

}  // namespace

class FormantStream::State : public phonetics::BlockStream {
public:
    State(std::size_t sample_rate, const FormantOptions& options)
        : BlockStream(sample_rate, make_analyser(sample_rate, options), options.count, time_step_of(options)),
          sample_rate_(sample_rate),
          options_(options) {}

    auto settings() { return std::tuple(sample_rate_, fields(options_)); }

private:
    std::size_t sample_rate_;
    FormantOptions options_;
};

FormantTrack formants(Signal x, std::size_t sample_rate, const FormantOptions& options, const Execution& execution) {
    return FormantStream::State(sample_rate, options).whole(x, execution);
}

FormantStream::FormantStream(std::size_t sample_rate, const FormantOptions& options)
    : state_(std::make_unique<State>(sample_rate, options)) {}
FormantStream::FormantStream(FormantStream&&) noexcept = default;
FormantStream& FormantStream::operator=(FormantStream&&) noexcept = default;
FormantStream::~FormantStream() = default;

FormantTrack FormantStream::push(Signal chunk, const Execution& execution) {
    return state_->advance(chunk, false, execution);
}

FormantTrack FormantStream::flush(const Execution& execution) { return state_->advance({}, true, execution); }

std::string FormantStream::to_bytes() const { return Archive::write(formant_layout, state_->settings(), *state_); }

FormantStream FormantStream::from_bytes(std::string_view bytes) {
    Archive archive(formant_layout, bytes);
    std::size_t sample_rate = 0;
    FormantOptions options;
    archive(sample_rate, fields(options));
    FormantStream stream(sample_rate, options);
    archive.finish(*stream.state_);
    return stream;
}

}  // namespace voxspan
