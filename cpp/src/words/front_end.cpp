#include "words/front_end.hpp"

#include <cmath>

#include "signal/checks.hpp"
#include "words/beeps.hpp"
#include "words/embedder.hpp"
#include "words/endpoints.hpp"

namespace voxspan {
namespace {

/// Well-formed UTF-8: no overlong form, no surrogate and nothing past U+10FFFF.
bool is_utf8(std::string_view text) {
    for (std::size_t at = 0; at < text.size();) {
        const auto lead = static_cast<unsigned char>(text[at++]);
        if (lead < 0x80) continue;
        if (lead < 0xc2 || lead > 0xf4) return false;
        int low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
        int high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
        for (int left = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3; left > 0; --left, low = 0x80, high = 0xbf) {
            const int next = at < text.size() ? static_cast<unsigned char>(text[at++]) : 0;
            if (next < low || next > high) return false;
        }
    }
    return true;
}

void check_label(const std::optional<Label>& label, Name name) {
    const auto* text = label ? std::get_if<std::string>(&*label) : nullptr;
    require(!text || is_utf8(*text), "the label of ", name, " is not UTF-8");
}

void check_word_length(const Example& example, double limit, Name name) {
    const double seconds = double(example.word.frames() * analysis_hop) / analysis_rate;
    require(seconds <= limit, name, " is too long for one word or phrase: its sound lasts ", seconds,
            " s, and the limit is ", limit, " s");
}

}  // namespace

std::size_t checked_word_rate(std::size_t sample_rate) {
    require(Recognizer::min_rate <= sample_rate && sample_rate <= Recognizer::max_rate, "sample_rate must be from ",
            Recognizer::min_rate, " to ", Recognizer::max_rate, " Hz, not ", sample_rate);
    return sample_rate;
}

void check_word_duration(std::size_t samples, std::size_t sample_rate, Name name) {
    const double seconds = double(samples) / double(sample_rate);
    require(seconds <= Recognizer::max_seconds, name, " is too long: it lasts ", seconds, " s, and the limit is ",
            Recognizer::max_seconds, " s");
}

void FrontEnd::check(Signal x, Name name) const {
    check_word_duration(x.size(), sample_rate_, name);
    check_signal(x, name, std::size_t(std::ceil(Recognizer::min_seconds * double(sample_rate_))));
}

void FrontEnd::embed(Utterance& utterance, const Execution& execution) const {
    utterance.steps = voxspan::embed(condition_.widened(utterance.signal, execution), utterance.frames, execution);
}

Utterance FrontEnd::analyse_example(Signal x, const Execution& execution) const {
    ConditionedSignal whole = condition_(x, execution);
    std::optional<Utterance> utterance;
    if (std::optional<ConditionedSignal> rest = without_beeps(whole))
        utterance = voxspan::analyse(std::move(*rest), execution);
    if (!utterance || is_steady(*utterance)) utterance = voxspan::analyse(std::move(whole), execution);
    embed(*utterance, execution);
    return std::move(*utterance);
}

// The stored samples are what is analysed, so a loaded vocabulary behaves exactly as the saved one did.
std::shared_ptr<const Example> FrontEnd::prepare(Take take, Name name, const Execution& execution) const {
    const std::vector<double> x = take.samples();
    check_samples(x, name);
    const Utterance utterance = analyse_example(x, execution);
    const Endpoints ends = find_endpoints(utterance);
    Example example{std::move(take), {}, {}, {}, utterance.silent};
    example.word.assign(utterance.spectra, ends.first_frame, ends.stop_frame);
    example.pattern.assign(Span<const Step>(utterance.steps).slice(ends.first_step, ends.stop_step - ends.first_step));
    example.sketch.halve(example.word);
    return std::make_shared<const Example>(std::move(example));
}

std::shared_ptr<const Example> FrontEnd::enrol(Signal x, std::optional<Label> label, Name name,
                                               const Execution& execution) const {
    check(x, name);
    check_label(label, name);
    auto example = prepare(Take::from_signal(x, std::move(label)), name, execution);
    require(!example->silent, name, " is silent, so it cannot be an example");
    check_word_length(*example, Recognizer::max_word_seconds, name);
    return example;
}

std::shared_ptr<const Example> FrontEnd::restore(Take take, Name name, const Execution& execution) const {
    // Aligning takes memory as the square of a word's length. The margin is for a release that finds other ends.
    constexpr double longest_stored_word = 6 * Recognizer::max_word_seconds;
    check_label(take.label, name);
    auto example = prepare(std::move(take), name, execution);
    check_word_length(*example, longest_stored_word, name);
    return example;
}

}  // namespace voxspan
