#include "phonetics/hypotheses.hpp"

#include <algorithm>
#include <cmath>

#include "signal/sums.hpp"

namespace voxspan::phonetics {
namespace {

/// Where F1 to F3 lie for a voice at 180 Hz, over all vowels, and their spread in log frequency. The ranges are wide
/// enough for any language's vowels to lie within about two deviations.
constexpr float usual[chosen_formants] = {540.0f, 1600.0f, 2800.0f};
constexpr float deviation[chosen_formants] = {0.5f, 0.5f, 0.25f};
/// F1 reaches less far up than down: no vowel is much more open than [a].
constexpr float high_f1_deviation = 0.33f;
/// Higher voices tend to come from shorter vocal tracts: formants rise with this power of the pitch.
constexpr float pitch_exponent = 0.25f;

/// A formant costs 1 for each this many hertz of bandwidth; passing over a sharp pole costs up to `skipping`.
constexpr float bandwidth_unit = 250.0f;
constexpr float skipping = 5.0f;
constexpr float sharp_bandwidth = 500.0f;
/// The added cost of a pole that is all noise.
constexpr float buried_cost = 2.0f;
/// Noise can bury F3 altogether. Taking it to be at its usual place then costs this much.
constexpr float guess_cost = 2.0f;
constexpr float guess_gap = 0.2f;  // the least distance from F2, in log frequency
/// A formant beyond the band is put this far past it, so that smoothing does not draw it in.
constexpr float beyond_gap = 0.08f;

/// What it costs to take each of a model's poles as each formant, and to pass over it.
struct Prices {
    float log_frequency[Poles::most];
    float taking[Poles::most][chosen_formants];
    float passing[Poles::most];

    Prices(const Poles& poles, const float* centres) {
        for (std::size_t i = 0; i < poles.count; ++i) {
            const Pole& pole = poles.items[i];
            log_frequency[i] = std::log(pole.frequency);
            for (std::size_t k = 0; k < chosen_formants; ++k) {
                const float distance = (log_frequency[i] - centres[k]) /
                                       (k == 0 && log_frequency[i] > centres[0] ? high_f1_deviation : deviation[k]);
                taking[i][k] =
                    pole.bandwidth / bandwidth_unit + distance * distance / 2 + buried_cost * pole.noise_share;
            }
            passing[i] = skipping * std::exp(-pole.bandwidth / sharp_bandwidth) * (1 - pole.noise_share);
        }
    }

    float passing_between(std::size_t first, std::size_t stop) const {
        float sum = 0.0f;
        for (std::size_t i = first; i < stop; ++i) sum += passing[i];
        return sum;
    }
};

Pole guess_at(float log_frequency) { return {std::exp(log_frequency), 1000.0f, 1.0f}; }

/// The first pole from `first` on that is not much broader than a formant, or none.
Pole next_formant(const Poles& poles, std::size_t first) {
    const auto end = poles.items.begin() + poles.count;
    const auto found =
        std::find_if(poles.items.begin() + first, end, [](const Pole& pole) { return pole.bandwidth < 900; });
    return found == end ? Pole{} : *found;
}

void add_readings(const Poles& poles, const float* centres, std::vector<Hypothesis>& out) {
    const Prices price(poles, centres);
    const auto& p = poles.items;
    const float* logs = price.log_frequency;
    for (std::size_t i = 0; i < std::min<std::size_t>(poles.count, 3); ++i) {
        for (std::size_t j = i + 1; j < std::min(poles.count, i + 4); ++j) {
            const float lower =
                price.passing_between(0, i) + price.taking[i][0] + price.passing_between(i + 1, j) + price.taking[j][1];
            for (std::size_t k = j + 1; k < std::min(poles.count, j + 4); ++k) {
                const float cost = lower + price.passing_between(j + 1, k) + price.taking[k][2];
                out.push_back({{p[i], p[j], p[k], next_formant(poles, k + 1)}, {logs[i], logs[j], logs[k]}, cost});
            }
            const float guess = std::max(centres[2], logs[j] + guess_gap);
            std::size_t k = j + 1;
            while (k < poles.count && logs[k] < guess + deviation[2]) ++k;
            const float distance = (guess - centres[2]) / deviation[2];
            const float cost = lower + price.passing_between(j + 1, k) + guess_cost + distance * distance / 2;
            out.push_back({{p[i], p[j], guess_at(guess), Pole{}}, {logs[i], logs[j], guess}, cost});
        }
    }
}

/// Readings in which F3, or F2 too, is guessed to lie at `edge` or higher, where no pole could show it.
void add_readings_beyond(float edge, const Poles& poles, const float* centres, std::vector<Hypothesis>& out) {
    const Prices price(poles, centres);
    const auto& p = poles.items;
    const float* logs = price.log_frequency;
    const float second = std::max(centres[1], edge), third = std::max(centres[2], edge);
    const float last = std::max(third, second + guess_gap);
    const auto rarity = [&](std::size_t k, float place) { return square((place - centres[k]) / deviation[k]) / 2; };
    for (std::size_t i = 0; i < std::min<std::size_t>(poles.count, 3); ++i) {
        const float first = price.passing_between(0, i) + price.taking[i][0] + guess_cost;
        out.push_back({{p[i], guess_at(second), guess_at(last), Pole{}},
                       {logs[i], second, last},
                       first + price.passing_between(i + 1, poles.count) + rarity(1, second) + rarity(2, last)});
        for (std::size_t j = i + 1; j < poles.count; ++j) {
            const float passed = price.passing_between(i + 1, j) + price.passing_between(j + 1, poles.count);
            out.push_back({{p[i], p[j], guess_at(third), Pole{}},
                           {logs[i], logs[j], third},
                           first + price.taking[j][1] + passed + rarity(2, third)});
        }
    }
}

}  // namespace

std::vector<Hypothesis> hypotheses(Span<const Poles> models, double pitch, std::optional<double> limit) {
    const float shift = pitch_exponent * std::log(std::clamp(float(pitch), 100.0f, 300.0f) / 180);
    float centres[chosen_formants];
    for (std::size_t k = 0; k < chosen_formants; ++k) centres[k] = std::log(usual[k]) + shift;

    std::vector<Hypothesis> all;
    all.reserve(32 * models.size());
    for (const Poles& poles : models) {
        add_readings(poles, centres, all);
        if (limit) add_readings_beyond(std::log(float(*limit)) + beyond_gap, poles, centres, all);
    }
    if (all.empty()) {
        return {{{guess_at(centres[0]), guess_at(centres[1]), guess_at(centres[2]), Pole{}},
                 {centres[0], centres[1], centres[2]},
                 0.0f}};
    }

    std::vector<std::pair<float, unsigned>> ranking(all.size());
    for (unsigned k = 0; k < all.size(); ++k) ranking[k] = {all[k].cost, k};
    const std::size_t kept = std::min(all.size(), max_hypotheses);
    std::nth_element(ranking.begin(), ranking.begin() + kept - 1, ranking.end());
    std::vector<Hypothesis> cheapest(kept);
    for (std::size_t k = 0; k < kept; ++k) cheapest[k] = all[ranking[k].second];
    return cheapest;
}

}  // namespace voxspan::phonetics
