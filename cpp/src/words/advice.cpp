// Recognizer::advice: what is wrong with the enrolled takes.

#include <algorithm>
#include <cmath>
#include <set>

#include "platform/parallel.hpp"
#include "words/front_end.hpp"
#include "words/judge.hpp"

namespace voxspan {
namespace {

constexpr std::size_t shortest_frames = 15;
/// A take is cut off when its first or last frame has this share of the speech's power, over the noise.
constexpr float loud_edge = 0.25f;
/// A take is unlike its word's others below this confidence, and like another word above the second.
constexpr float unlike = 0.1f, alike = 0.5f;

/// A clean peak is reached once. Clipping holds it for over 2 ms in all; resampling ripples that, so at full scale 10
/// ms within 15 % of the peak counts too.
bool is_clipped(const Take& take, std::size_t sample_rate) {
    float peak = 0.0f;
    for (const float sample : take.mantissas) peak = std::max(peak, std::abs(sample));
    const auto exactly = std::count_if(take.mantissas.begin(), take.mantissas.end(),
                                       [&](float s) { return std::abs(s) > 0.9995f * peak; });
    const auto nearly = std::count_if(take.mantissas.begin(), take.mantissas.end(),
                                      [&](float s) { return std::abs(s) > 0.85f * peak; });
    const bool at_full_scale = std::abs(std::ldexp(double(peak), take.exponent) - 1.1) < 0.15;
    return double(exactly) > 0.002 * double(sample_rate) ||
           (at_full_scale && double(nearly) > 0.01 * double(sample_rate));
}

/// A word that is whole has a faint frame on each side.
bool is_cut_off(const FrameTable& word, const Spectrum& noise) {
    std::vector<float> powers;
    frame_powers(word, powers);
    return std::max(powers.front(), powers.back()) > loud_edge + 2 * power_of(noise);
}

const Example* nearest_take(const Passage& passage, Span<const Example* const> takes, Reach reach,
                            const Execution& execution) {
    Warper warper;
    std::vector<float> costs;
    for (const Example* take : takes) {
        checkpoint(execution);
        costs.push_back(warper.align(passage.steps, take->pattern, reach));
    }
    return takes[std::min_element(costs.begin(), costs.end()) - costs.begin()];
}

}  // namespace

std::vector<Advice> Recognizer::advice_from(std::size_t first, const Execution& execution) const {
    if (!has_words()) return {};
    const std::vector<Word> known = words(false);
    const auto word_of = [&](const Example& example) -> const Word& {
        return *std::find_if(known.begin(), known.end(),
                             [&](const Word& word) { return word.label() == example.take.label; });
    };
    std::vector<std::vector<Advice>> found(examples_.size());
    parallel_for(examples_.size(), execution, [&](std::size_t k, const Execution& inner) {
        const Example& example = *examples_[k];
        if (k < first || !example.take.label) return;
        const auto note = [&](Advice::Kind kind, std::optional<Label> other = {}) {
            found[k].push_back({kind, k, *example.take.label, std::move(other)});
        };
        const std::vector<double> x = example.take.samples();
        const Utterance utterance = front_end_->analyse_example(x, inner);
        if (is_clipped(example.take, sample_rate())) note(Advice::Kind::clipped);
        if (is_steady(utterance)) {
            note(Advice::Kind::steady);
        } else if (is_cut_off(example.word, utterance.noise)) {
            note(Advice::Kind::cut_off);
        }
        if (example.word.frames() < shortest_frames) note(Advice::Kind::too_short);

        Judge judge;
        Word own;
        for (const Example* other : word_of(example).takes) {
            if (other != &example) own.takes.push_back(other);
        }
        // Its best match alone decides, so that one bad take does not put the good ones in doubt.
        if (!own.takes.empty()) {
            const Word best{{nearest_take(utterance, own.takes, Reach::whole(), inner)}};
            if (judge.examine(utterance, best, Reach::whole(), inner).confidence() < unlike) note(Advice::Kind::unlike);
        }

        std::vector<const Example*> others;
        for (const Word& word : known) {
            if (word.label() != example.take.label) others.insert(others.end(), word.takes.begin(), word.takes.end());
        }
        if (others.empty()) return;
        const auto rival = [&](Reach reach) {
            const Example* nearest = nearest_take(utterance, others, reach, inner);
            return judge.examine(utterance, word_of(*nearest), reach, inner);
        };
        if (const Candidate whole = rival(Reach::whole()); whole.confidence() > alike) {
            note(Advice::Kind::alike, whole.label());
        } else if (const Candidate part = rival(Reach::ending_from(0));
                   part.confidence() > alike && part.last - part.first + shortest_frames < example.word.frames()) {
            note(Advice::Kind::contains, part.label());
        }
    });

    // Two words that are alike are mentioned once, at the latest take that shows it.
    std::vector<Advice> all;
    std::set<std::pair<Label, Label>> pairs;
    for (auto notes = found.rbegin(); notes != found.rend(); ++notes) {
        for (auto note = notes->rbegin(); note != notes->rend(); ++note) {
            if (!note->other || pairs.emplace(std::minmax(note->label, *note->other)).second) all.push_back(*note);
        }
    }
    return {all.rbegin(), all.rend()};
}

}  // namespace voxspan
