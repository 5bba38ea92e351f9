#include "voxspan/downmix.hpp"

#include <algorithm>
#include <deque>
#include <numeric>

#include "signal/checks.hpp"
#include "signal/kinship.hpp"

namespace voxspan {
namespace {

/// In segments: how far ahead twins are looked for, and how far the running mean of the moment trails the sound.
constexpr std::size_t look_ahead = 32, trail = 3;

/// Among twins, the first channel leads unless another is this much stronger, and a lead gives way to one that is this
/// much stronger.
constexpr double first_advantage = 1.5, lead_advantage = 2.5;

}  // namespace

class Downmixer::State {
public:
    State(std::size_t rate, const DownmixOptions& settings)
        : sample_rate(rate),
          options(settings),
          decimation_(std::max<std::size_t>(1, (sample_rate + Kinship::rate / 2) / Kinship::rate)),
          length_(decimation_ * Kinship::segment),
          kinship_(options.channels, decimation_),
          leads_(options.channels) {}

    void push(Signal chunk, std::vector<double>& output) {
        const std::size_t channels = options.channels, size = length_ * channels;
        while (!chunk.empty()) {
            const Signal part = chunk.slice(0, size - filling_.size());
            chunk = chunk.slice(part.size());
            if (options.live) {
                if (filling_.empty()) choose_weights();
                mix(part, filling_.size() / channels, output);
            }
            filling_.insert(filling_.end(), part.begin(), part.end());
            if (filling_.size() == size) end_segment();
            if (waiting_.size() > look_ahead) release(output);
        }
    }

    void flush(std::vector<double>& output) {
        end_segment();
        end_segment();  // the comparison trails the samples
        while (!waiting_.empty()) release(output);
    }

    const std::size_t sample_rate;
    const DownmixOptions options;

private:
    void end_segment() {
        if (options.live) findings_.clear();
        findings_.push_back(kinship_.hear(filling_));
        if (!options.live) waiting_.push_back(std::move(filling_));
        filling_.clear();
    }

    void release(std::vector<double>& output) {
        choose_weights();
        mix(waiting_.front(), 0, output);
        waiting_.pop_front();
        findings_.pop_front();
    }

    /// Twins form groups, whose lead takes the share of the whole group. Bleed has no share.
    void choose_weights() {
        const std::size_t channels = options.channels;
        std::vector<double> weights(channels, 1.0 / double(channels));
        if (!findings_.empty()) {
            const Kinship::Findings& here = findings_[std::min(trail, findings_.size()) - 1];
            const std::vector<std::size_t> groups = group_twins();
            std::vector<std::size_t> lead(channels);
            for (std::size_t k = 0; k < channels; ++k) {
                std::size_t& best = lead[groups[k]];
                if (k == groups[k] || displaces(k, best, here)) best = k;
            }
            for (std::size_t k = 0; k < channels; ++k) leads_[k] = false, weights[k] = 0.0;
            for (std::size_t k = 0; k < channels; ++k) {
                weights[lead[groups[k]]] += 1.0 / double(channels);
                if (k != groups[k]) leads_[lead[groups[k]]] = true;
            }
            for (const auto& [a, b, twins, bleed] : here.pairs) {
                const std::size_t weaker = here.now[a] < here.now[b] ? a : b;
                if (bleed && groups[a] != groups[b] && !leads_[weaker]) weights[weaker] = 0.0;
            }
        }
        before_ = weights_.empty() ? weights : weights_;
        weights_ = std::move(weights);
    }

    /// For each channel, the first of those that are its twins now or soon.
    std::vector<std::size_t> group_twins() const {
        std::vector<std::size_t> groups(options.channels);
        std::iota(groups.begin(), groups.end(), 0);
        const std::vector<Kinship::Pair>& pairs = findings_.front().pairs;
        for (std::size_t k = 0; k < pairs.size(); ++k) {
            const std::size_t one = groups[pairs[k].a], other = groups[pairs[k].b];
            const auto twins = [k](const Kinship::Findings& found) { return found.pairs[k].twins; };
            if (one != other && std::any_of(findings_.begin(), findings_.end(), twins))
                std::replace(groups.begin(), groups.end(), std::max(one, other), std::min(one, other));
        }
        return groups;
    }

    /// Whether channel k should lead in place of an earlier one.
    bool displaces(std::size_t k, std::size_t earlier, const Kinship::Findings& here) const {
        const auto has_talker = [&](std::size_t a, std::size_t b) {
            const auto near = [=](const Kinship::Findings& found) { return found.is_near(a, b); };
            return here.now[a] > here.now[b] && std::any_of(findings_.begin(), findings_.end(), near);
        };
        if (has_talker(k, earlier) || has_talker(earlier, k)) return has_talker(k, earlier);
        if (leads_[k]) return lead_advantage * lately(k) > lately(earlier);
        return lately(k) > (leads_[earlier] ? lead_advantage : first_advantage) * lately(earlier);
    }

    double lately(std::size_t channel) const { return findings_.back().lately[channel]; }

    /// Appends the weighted sum of frames that start `first` into a segment, over which the weights fade to the new.
    void mix(Signal frames, std::size_t first, std::vector<double>& output) const {
        const std::size_t channels = options.channels, count = frames.size() / channels;
        output.resize(output.size() + count);
        double* __restrict const y = output.data() + output.size() - count;
        for (std::size_t k = 0; k < channels; ++k) {
            const double start = before_[k], slope = (weights_[k] - start) / double(length_);
            if (slope != 0.0) {
                for (std::size_t t = 0; t < count; ++t)
                    y[t] += (start + slope * double(first + t)) * frames[t * channels + k];
            } else if (start != 0.0) {
                for (std::size_t t = 0; t < count; ++t) y[t] += start * frames[t * channels + k];
            }
        }
    }

    std::size_t decimation_, length_;  // the latter of a segment, in frames
    Kinship kinship_;
    std::vector<double> filling_;              // the segment that is under way
    std::deque<std::vector<double>> waiting_;  // whole segments
    std::deque<Kinship::Findings> findings_;   // after each of those; if live, after the last segment
    std::vector<bool> leads_;                  // which channels lead a group of several
    std::vector<double> before_, weights_;
};

Downmixer::Downmixer(std::size_t sample_rate, const DownmixOptions& options) {
    require(sample_rate > 0 && sample_rate >> 32 == 0, "sample_rate must be from 1 to 2^32 - 1 Hz, not ", sample_rate);
    require(options.channels >= 1 && options.channels <= DownmixOptions::max_channels, "channels must be from 1 to ",
            DownmixOptions::max_channels, ", not ", options.channels);
    state_ = std::make_unique<State>(sample_rate, options);
}

Downmixer::Downmixer(Downmixer&&) noexcept = default;
Downmixer& Downmixer::operator=(Downmixer&&) noexcept = default;
Downmixer::~Downmixer() = default;

void Downmixer::push(Signal chunk, std::vector<double>& output) {
    const std::size_t channels = state_->options.channels;
    require(chunk.size() % channels == 0, "chunk must hold whole frames of ", channels, " samples, not ", chunk.size());
    check_samples(chunk, {"chunk"}, 0, channels);
    if (output.empty()) output.reserve(chunk.size() / channels);
    state_->push(chunk, output);
}

void Downmixer::flush(std::vector<double>& output) {
    state_->flush(output);
    state_ = std::make_unique<State>(state_->sample_rate, state_->options);
}

}  // namespace voxspan
