#include "words/embedder.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/network/network.hpp"
#include "platform/dispatch.hpp"
#include "platform/parallel.hpp"
#include "signal/windows.hpp"

namespace voxspan {
namespace {

using kernels::network::Network;

constexpr std::size_t step_powers = step_frames * Mel::bands;
/// The first layer sees overlapping patches of bands, each with the same weights, since voices differ by a shift.
constexpr std::size_t patches = 7, patch_bands = 16, patch_stride = 8;
constexpr std::size_t patch_inputs = step_frames * patch_bands + 1, step_inputs = patches * patch_inputs;

// tools/training/embedding.py makes the weights, for the shape that voxspan.reference gives too.
alignas(64) constexpr std::uint32_t weights[] = {
#include "embedding_weights.inc"
};
constexpr Network::Block blocks[] = {{1, 1}, {1, 1}, {2, 2}, {3, 0}, {5, 0}};
constexpr Network::Model model{patches, patch_inputs,      64,     128, Step::dimensions + 3,
                               blocks,  std::size(blocks), weights};
static_assert(std::size(weights) == Network::words_of(model));

/// The output is trained to be this many times the log pitch.
constexpr float pitch_gain = 1 / 0.3f;

Mel::Tables make_mel_tables() {
    constexpr double lowest = 60.0, highest = 7600.0, bin_width = double(wide_rate) / Mel::frame_length;
    const auto edge = [](std::size_t k) {
        return ((700 + lowest) * std::pow((700 + highest) / (700 + lowest), double(k) / (Mel::bands + 1)) - 700) /
               bin_width;
    };
    Mel::Tables tables{};
    const std::vector<float> roots = unit_roots<float>(Mel::frame_length);
    std::copy(roots.begin(), roots.end(), tables.roots);
    for (std::size_t i = 0; i < Mel::frame_length; ++i)
        tables.window[i] = float(std::pow(std::sin(pi * double(i) / Mel::frame_length), 2));
    for (std::size_t k = 0; k < Mel::bands + 2; ++k) tables.edges[k] = std::size_t(edge(k)) + 1;
    for (std::size_t k = 0; k <= Mel::bands; ++k) {
        for (std::size_t bin = tables.edges[k]; bin < tables.edges[k + 1]; ++bin) {
            tables.rising[bin] = float((double(bin) - edge(k)) / (edge(k + 1) - edge(k)));
        }
    }
    return tables;
}

Step to_step(const float* y) {
    const float length = std::sqrt(sum_of(Step::dimensions, [y](std::size_t k) { return square(y[k]); }) + 1e-6f);
    Step step;
    for (std::size_t k = 0; k < Step::dimensions; ++k) step.direction[k] = y[k] / length;
    step.certainty = length;
    step.pitch = y[Step::dimensions] / pitch_gain;
    step.voicing = std::clamp(y[Step::dimensions + 1], 0.0f, 1.0f);
    step.loudness = std::clamp(y[Step::dimensions + 2], 0.0f, 1.0f);
    step.presence = std::clamp(5 * step.loudness - 0.5f, 0.1f, 1.0f);
    return step;
}

}  // namespace

Embedder::Embedder(std::size_t capacity)
    : powers_(capacity * step_powers),
      past_(Network::past_of(model)),
      workspace_(capacity * Network::work_rows * model.width),
      outputs_(capacity * model.outputs) {
    inputs_.reserve(capacity * step_inputs);
    steps_.reserve(capacity);
}

void Embedder::add(const float* samples, Span<const std::size_t> starts, double unit) {
    static const Mel::Tables tables = make_mel_tables();
    const std::size_t steps = pieces(starts.size(), step_frames);
    dispatch<Mel>().powers(samples, starts.data(), starts.size(), tables, powers_.data());
    std::fill(powers_.begin() + starts.size() * Mel::bands, powers_.begin() + steps * step_powers, 0.0f);
    for (std::size_t k = 0; k < steps; ++k) add_step(&powers_[k * step_powers], unit);
}

void Embedder::add_silence(std::size_t steps) {
    for (std::size_t k = 0; k < steps; ++k) {
        float silence[step_powers] = {};
        add_step(silence, 0.0);
    }
}

// A patch's last input is the change of the reference, by which the network can relate a step to the ones before.
void Embedder::add_step(float* powers, double unit) {
    constexpr std::size_t rumble = 3;  // bands that do not count toward the level
    // The network takes what is far under the reference for background, so a bang must not hold it up for a second.
    constexpr std::size_t recent_steps = 6;
    constexpr double greatest_fall = 500.0;
    constexpr double greatest_change = 8.0;
    float loudest = 0.0f;
    for (std::size_t t = 0; t < step_frames; ++t) {
        const float* frame = powers + t * Mel::bands + rumble;
        loudest = std::max(loudest, sum_of(Mel::bands - rumble, [frame](std::size_t b) { return frame[b]; }));
    }
    levels_[count_ % level_steps] = (loudest + 1e-20) * unit * unit + 1e-300;
    double recent = 0.0;
    for (std::size_t age = 0; age < recent_steps; ++age)
        recent = std::max(recent, levels_[(count_ + level_steps - age) % level_steps]);
    const double reference = std::min(*std::max_element(levels_.begin(), levels_.end()), greatest_fall * recent);
    const double change = count_++ ? std::log(reference) - std::log(reference_) : 0.0;
    reference_ = reference;

    dispatch<Network>().compress(powers, step_powers, float(unit * unit / reference));
    inputs_.resize(inputs_.size() + step_inputs);
    auto input = inputs_.end() - step_inputs;
    for (std::size_t p = 0; p < patches; ++p) {
        for (std::size_t t = 0; t < step_frames; ++t)
            input = std::copy_n(powers + t * Mel::bands + p * patch_stride, patch_bands, input);
        *input++ = float(std::clamp(change, -greatest_change, greatest_change) / 2);
    }
}

Span<const Step> Embedder::run() {
    const std::size_t steps = inputs_.size() / step_inputs;
    dispatch<Network>().run(model, inputs_.data(), steps, past_.data(), workspace_.data(), outputs_.data());
    inputs_.clear();
    steps_.clear();
    for (std::size_t k = 0; k < steps; ++k) {
        if (count_ - steps + k >= lookahead) steps_.push_back(to_step(&outputs_[k * model.outputs]));
    }
    return steps_;
}

void Embedder::reset() {
    count_ = 0;
    levels_ = {};
    reference_ = 0.0;
    inputs_.clear();
    std::fill(past_.begin(), past_.end(), 0.0f);
}

void Embedder::visit(Archive& archive) {
    archive(count_, levels_, reference_, past_);
    archive.expect(past_.size() == Network::past_of(model));
}

// Sound that starts or ends at once is taken for speech, so the network also hears what lies just outside the frames.
std::vector<Step> embed(Span<const float> samples, Span<const std::size_t> frames, const Execution& execution) {
    constexpr std::size_t batch = 36 * step_frames, most_before = 6;
    const std::size_t before = std::min(frames[0] / step_frames, most_before),
                      count = pieces(frames.size(), step_frames);
    const std::size_t wanted = step_frames * (before + count + Embedder::lookahead);
    std::vector<std::size_t> starts;
    starts.reserve(wanted);
    for (std::size_t t = frames[0] - step_frames * before; t < frames[0]; ++t) starts.push_back(t * wide_hop);
    for (const std::size_t t : frames) starts.push_back(t * wide_hop);
    while (starts.size() < wanted && starts.back() + wide_hop + Mel::frame_length <= samples.size())
        starts.push_back(starts.back() + wide_hop);

    Embedder embedder(std::min(batch, wanted) / step_frames + Embedder::lookahead);
    std::vector<Step> steps;
    steps.reserve(before + count);
    for (std::size_t first = 0; first < starts.size(); first += batch) {
        checkpoint(execution);
        embedder.add(samples.data(), Span<const std::size_t>(starts).slice(first, batch), 1.0);
        if (first + batch >= starts.size()) embedder.add_silence((wanted - starts.size()) / step_frames);
        const Span<const Step> fresh = embedder.run();
        steps.insert(steps.end(), fresh.begin(), fresh.end());
    }
    steps.erase(steps.begin(), steps.begin() + before);
    return steps;
}

}  // namespace voxspan
