#include "phonetics/hypotheses.hpp"

#include <algorithm>
#include <cmath>

namespace voxspan::phonetics {
namespace {

/// A reading that costs this much more than the cheapest is not kept.
constexpr float hopeless = 12.0f;
constexpr std::size_t most_rivals = 5;
/// The least distance between two formants, in log frequency.
constexpr float least_gap = 0.03f;

/// One way to have one formant: a pole, or a guess where noise has buried it or two formants have only one pole.
struct Option {
    Pole pole;
    float log_frequency;
    float cost;  // less what passing over the pole would have cost
};

/// One model's options for each formant.
class Options {
public:
    Options(const Poles& poles, const Prior& prior, const Tuning& tuning) : poles_(poles) {
        for (std::size_t i = 0; i < poles.count; ++i) {
            const Pole& pole = poles.items[i];
            logs_[i] = std::log(pole.frequency);
            passing_[i] = tuning.skipping * std::exp(-pole.bandwidth / tuning.sharp_bandwidth) * (1 - pole.noise_share);
            const float own =
                tuning.bandwidth_cost * pole.bandwidth / 1000 + tuning.buried_cost * pole.noise_share - passing_[i];
            for (std::size_t k = 0; k < chosen_formants; ++k) {
                if (i <= k + 2 && Prior::holds(k, logs_[i]))
                    add(k, {pole, logs_[i], own + tuning.prior_weight[k] * prior.cost(k, logs_[i])});
            }
        }
        for (std::size_t k = 0; k < chosen_formants; ++k) {
            for (std::size_t rank = 0; rank < 2; ++rank) {
                const float place = prior.peak(k, rank).log_frequency,
                            share = prior.peak(k, rank).mass / prior.peak(k).mass;
                if (share > 0.03f)
                    add(k, {guess_at(place), place, tuning.guess_cost[k] - tuning.prior_weight[k] * std::log(share)});
            }
        }
    }

    Span<const Option> of(std::size_t k) const { return {options_[k], counts_[k]}; }

    /// The cost of passing over every pole up to F3, and the first above it that is not much broader than a formant.
    std::pair<float, Pole> around_f3(float log_frequency) const {
        float passed = 0.0f;
        std::size_t i = 0;
        for (; i < poles_.count && logs_[i] < log_frequency + agreement / 2; ++i) passed += passing_[i];
        while (i < poles_.count && poles_.items[i].bandwidth > broadest_formant) ++i;
        return {passed, i < poles_.count ? poles_.items[i] : Pole{}};
    }

private:
    void add(std::size_t k, const Option& option) { options_[k][counts_[k]++] = option; }

    /// It is as broad as the nearest pole, and as unsure as one that is all noise.
    Pole guess_at(float log_frequency) const {
        Pole guess{std::exp(log_frequency), 1000.0f, 1.0f};
        float nearest = 2 * agreement;
        for (std::size_t i = 0; i < poles_.count; ++i) {
            const float distance = std::abs(logs_[i] - log_frequency);
            if (distance < nearest) nearest = distance, guess.bandwidth = std::min(poles_.items[i].bandwidth, 1000.0f);
        }
        return guess;
    }

    const Poles& poles_;
    float logs_[Poles::most], passing_[Poles::most];
    Option options_[chosen_formants][Poles::most + 2];
    std::size_t counts_[chosen_formants] = {};
};

void add_readings(const Options& options, float& least, std::vector<Hypothesis>& out) {
    for (const Option& third : options.of(2)) {
        const auto [passed, fourth] = options.around_f3(third.log_frequency);
        for (const Option& second : options.of(1)) {
            if (second.log_frequency + least_gap > third.log_frequency) continue;
            for (const Option& first : options.of(0)) {
                const float cost = passed + first.cost + second.cost + third.cost;
                if (first.log_frequency + least_gap > second.log_frequency || cost > least + hopeless) continue;
                least = std::min(least, cost);
                out.push_back({{first.pole, second.pole, third.pole, fourth},
                               {first.log_frequency, second.log_frequency, third.log_frequency},
                               cost});
            }
        }
    }
}

/// For a frame with no poles, in which the network's peaks are out of order too.
Hypothesis last_resort(const Prior& prior) {
    Hypothesis reading{};
    for (std::size_t k = 0; k < chosen_formants; ++k) {
        reading.log_frequencies[k] =
            std::max(prior.peak(k).log_frequency, k ? reading.log_frequencies[k - 1] + least_gap : 0.0f);
        reading.poles[k] = {std::exp(reading.log_frequencies[k]), 1000.0f, 1.0f};
    }
    return reading;
}

}  // namespace

bool agree(const std::array<float, chosen_formants>& a, const std::array<float, chosen_formants>& b) {
    return std::equal(a.begin(), a.end(), b.begin(), [](float x, float y) { return std::abs(x - y) <= agreement; });
}

std::vector<Hypothesis> hypotheses(Span<const Poles> models, const Prior& prior, const Tuning& tuning) {
    std::vector<Hypothesis> all;
    all.reserve(24 * models.size());
    float least = INFINITY;
    for (const Poles& poles : models) add_readings(Options(poles, prior, tuning), least, all);
    if (all.empty()) return {last_resort(prior)};

    const auto best =
        std::min_element(all.begin(), all.end(), [](const auto& a, const auto& b) { return a.cost < b.cost; });
    std::vector<std::pair<float, unsigned>> ranking(all.size());
    auto allies = ranking.begin(), rivals = ranking.end();
    for (unsigned k = 0; k < all.size(); ++k)
        *(agree(all[k].log_frequencies, best->log_frequencies) ? allies++ : --rivals) = {all[k].cost, k};

    std::vector<Hypothesis> kept;
    kept.reserve(max_hypotheses);
    const auto keep = [&](auto first, auto stop, std::size_t most) {
        const auto end = first + std::min<std::size_t>(most, stop - first);
        std::nth_element(first, end, stop);
        for (; first != end; ++first) kept.push_back(all[first->second]);
    };
    keep(ranking.begin(), allies, max_hypotheses - most_rivals);
    keep(rivals, ranking.end(), max_hypotheses - kept.size());
    return kept;
}

}  // namespace voxspan::phonetics
