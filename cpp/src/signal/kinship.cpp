#include "signal/kinship.hpp"

#include <algorithm>
#include <cmath>

#include "platform/dispatch.hpp"
#include "signal/sums.hpp"

namespace voxspan {
namespace {

/// The share of a running mean that each segment replaces.
constexpr double slow_rate = 1.0 / 32, quick_rate = 1.0 / 3;
/// A channel is compared with this many that follow it, so that the work grows only with their number.
constexpr std::size_t neighbours = 7;

/// Channels become twins at this loss, which a copy at a fifth of the amplitude causes. They stay twins until their
/// coherence, max |c| / sqrt(Ea Eb), shows that they hold different sounds.
constexpr double twin_loss = 0.4, parting_coherence = 0.25;
/// Less is enough where the channels are alike, by 2 max |c| / (Ea + Eb): a delay that suits the first formant hides
/// the comb. So is a moment's loss, as when a quieter talker stands to the side.
constexpr double slight_loss = 0.15, lasting_likeness = 0.6, moments_likeness = 0.8;
/// Nor are they twins while each has had a talker of its own within this many segments: a minute.
constexpr std::size_t turn_memory = 1875;
/// A talker is near for this many segments in a row. An onset that reaches one microphone first is not.
constexpr std::size_t shortest_turn = 5;
/// Bleed has at most this share of the other's energy, and at least this coherence away from c(0).
constexpr double bleed_share = 0.25, bleed_coherence = 0.6;

/// Running means stop short of the slow denormal numbers.
constexpr double least_energy = 1e-280;

void follow(double& mean, double value, double rate) { mean += rate * (value + least_energy - mean); }

double greatest_magnitude(Span<const double> values) {
    double most[4] = {};
    for (std::size_t i = 0; i < values.size(); i += 4) {
        for (std::size_t k = 0; k < 4; ++k) most[k] = std::max(most[k], std::abs(values[i + k]));
    }
    return *std::max_element(most, most + 4);
}

}  // namespace

Kinship::Kinship(std::size_t channels, std::size_t decimation)
    : channels_(channels), decimation_(decimation), slopes_(channels), scaled_(channels), units_(channels) {
    for (std::size_t a = 0; a < channels; ++a) {
        for (std::size_t b = a + 1; b < std::min(a + 1 + neighbours, channels); ++b) findings_.pairs.push_back({a, b});
    }
    correlations_.resize(findings_.pairs.size());
    findings_.lately.resize(channels);
    findings_.now.resize(channels);
}

const Kinship::Findings& Kinship::hear(Signal frames) {
    if (last_sums_.empty()) {  // an offset is no step
        for (std::size_t k = 0; k < channels_; ++k) {
            const double sum = frames.empty() ? 0 : frames[k] * decimation_;
            last_sums_.push_back({sum, sum});
        }
    }
    for (std::size_t k = 0; k < channels_; ++k) {
        decimate(frames, k);
        const Signal middle = Signal(slopes_[k]).slice(reach, segment);
        const double energy = dot(middle, middle);
        follow(findings_.lately[k], energy, slow_rate);
        follow(findings_.now[k], energy, quick_rate);
    }
    for (std::size_t k = 0; k < correlations_.size(); ++k) compare(findings_.pairs[k], correlations_[k]);
    return findings_;
}

// Differences of sums two apart. They leave out offsets and rumble, weight the formants about equally, and leave out
// the top of the band, whose correlation peaks would fall between the lags.
void Kinship::decimate(Signal frames, std::size_t channel) {
    auto& slopes = slopes_[channel];
    std::copy(slopes.end() - lags, slopes.end(), slopes.begin());
    const std::size_t step = decimation_ * channels_, count = frames.size() / step;
    double sums[2 + segment] = {last_sums_[channel][0], last_sums_[channel][1]};
    for (std::size_t i = channel; i < step && count > 0; i += channels_) {
        for (std::size_t t = 0; t < count; ++t) sums[2 + t] += frames[t * step + i];
    }
    for (std::size_t t = 0; t < count; ++t) slopes[lags + t] = sums[2 + t] - sums[t];
    std::fill(slopes.begin() + lags + count, slopes.end(), 0.0);
    last_sums_[channel] = {sums[count], sums[count + 1]};

    units_[channel] = sum_of(slopes.size(), [&](std::size_t t) { return std::abs(slopes[t]); }) + least_energy;
    const double scale = 1 / units_[channel];
    for (std::size_t t = 0; t < slopes.size(); ++t) scaled_[channel][t] = float(slopes[t] * scale);
}

void Kinship::Turn::note(bool near) {
    run = near ? run + 1 : 0;
    left = run >= shortest_turn ? turn_memory : left - (left > 0);
}

void Kinship::compare(Pair& pair, Correlation& correlation) const {
    const auto [a, b] = std::pair(pair.a, pair.b);
    float found[lags];
    dispatch<kernels::Filtering>().correlate(scaled_[a].data() + reach, scaled_[b].data(), segment, lags, found);
    const double unit = units_[a] * units_[b];
    for (std::size_t lag = 0; lag < lags; ++lag) {
        follow(correlation.lately[lag], unit * found[lag], slow_rate);
        follow(correlation.now[lag], unit * found[lag], quick_rate);
    }

    const auto &lately = findings_.lately, &now = findings_.now;
    const double peak = greatest_magnitude(correlation.lately);
    const double peak_now = greatest_magnitude(correlation.now);
    const auto loss_of = [](const auto& c, double most, double energies) {
        return 2 * std::max(most - c[reach], std::abs(c[reach + 1] - c[reach - 1]) / 2) / energies;
    };
    const double energy = lately[a] + lately[b], energy_now = now[a] + now[b];
    const double loss = loss_of(correlation.lately, peak, energy);
    const bool combed =
        loss > twin_loss || (loss > slight_loss && 2 * peak > lasting_likeness * energy) ||
        (loss_of(correlation.now, peak_now, energy_now) > twin_loss && 2 * peak_now > moments_likeness * energy_now);
    const bool coherent = peak > parting_coherence * std::sqrt(lately[a]) * std::sqrt(lately[b]);
    correlation.a.note(findings_.is_near(a, b));
    correlation.b.note(findings_.is_near(b, a));
    const bool take_turns = correlation.a.left > 0 && correlation.b.left > 0;
    pair.twins = !take_turns && (combed || (pair.twins && coherent));

    const double late = peak_now - std::max(correlation.now[reach], 0.0);
    pair.bleed = std::min(now[a], now[b]) < bleed_share * std::max(now[a], now[b]) &&
                 late > bleed_coherence * std::sqrt(now[a]) * std::sqrt(now[b]);
}

}  // namespace voxspan
