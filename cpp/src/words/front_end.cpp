#include "words/front_end.hpp"

#include <cmath>

#include "signal/checks.hpp"
#include "words/endpoints.hpp"

namespace voxspan {

std::size_t checked_word_rate(std::size_t sample_rate) {
    require(Recognizer::min_rate <= sample_rate && sample_rate <= Recognizer::max_rate, "sample_rate must be from ",
            Recognizer::min_rate, " to ", Recognizer::max_rate, " Hz, not ", sample_rate);
    return sample_rate;
}

void FrontEnd::check(Signal x, Name name) const {
    const double seconds = double(x.size()) / double(sample_rate_);
    require(seconds <= Recognizer::max_seconds, name, " is too long: it lasts ", seconds, " s, and the limit is ",
            Recognizer::max_seconds, " s");
    check_signal(x, name, std::size_t(std::ceil(Recognizer::min_seconds * double(sample_rate_))));
}

// The stored samples are what is analysed, so a loaded vocabulary behaves exactly as the saved one did.
std::shared_ptr<const Example> FrontEnd::prepare(Take take, Name name, const Execution& execution) const {
    const std::vector<double> x = take.samples();
    check_samples(x, name);
    const Utterance utterance = analyse(x, execution);
    Example example{std::move(take), cut_out_word(utterance), {}, utterance.silent};
    example.sketch.halve(example.word);
    return std::make_shared<const Example>(std::move(example));
}

std::shared_ptr<const Example> FrontEnd::enrol(Signal x, std::optional<Label> label, Name name,
                                               const Execution& execution) const {
    check(x, name);
    auto example = prepare(Take::from_signal(x, std::move(label)), name, execution);
    require(!example->silent, name, " is silent, so it cannot be an example");
    const double seconds = double(example->word.frames() * analysis_hop) / analysis_rate;
    require(seconds <= Recognizer::max_word_seconds, name, " is too long for one word or phrase: its sound lasts ",
            seconds, " s, and the limit is ", Recognizer::max_word_seconds, " s");
    return example;
}

}  // namespace voxspan
