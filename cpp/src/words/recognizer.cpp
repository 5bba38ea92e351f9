#include "voxspan/recognizer.hpp"

#include <algorithm>
#include <cmath>

#include "platform/files.hpp"
#include "platform/parallel.hpp"
#include "signal/checks.hpp"
#include "words/endpoints.hpp"
#include "words/matcher.hpp"
#include "words/vocabulary.hpp"

namespace voxspan {

struct Recognizer::Example {
    Take take;
    FrameTable word;
    FrameTable sketch;  // the word at half the frame rate
    bool silent;
};

/// Checks and analyses signals of one sample rate.
struct Recognizer::FrontEnd {
    std::size_t sample_rate;
    Conditioner condition;

    void check(Signal x, Name name) const {
        const double seconds = double(x.size()) / double(sample_rate);
        require(seconds <= max_seconds, name, " is too long: it lasts ", seconds, " s, and the limit is ", max_seconds,
                " s");
        check_signal(x, name, std::size_t(std::ceil(min_seconds * double(sample_rate))));
    }

    // The stored samples are what is analysed, so a loaded vocabulary behaves exactly as the saved one did.
    // Loading never judges them again: what one release accepted, every later one must open.
    std::shared_ptr<const Example> prepare(Take take, Name name, const Execution& execution) const {
        const std::vector<double> x = take.samples();
        check_samples(x, name);
        const Utterance utterance = analyse(condition(x, execution), execution);
        FrameTable word = cut_out_word(utterance);
        FrameTable sketch = word.halved();
        return std::make_shared<const Example>(
            Example{std::move(take), std::move(word), std::move(sketch), utterance.silent});
    }

    std::shared_ptr<const Example> enrol(Signal x, const Label& label, Name name, const Execution& execution) const {
        check(x, name);
        auto example = prepare(Take::from_signal(x, label), name, execution);
        require(!example->silent, name, " is silent, so it cannot be an example");
        const double seconds = double(example->word.frames() * analysis_hop) / analysis_rate;
        require(seconds <= max_word_seconds, name, " is too long for one word or phrase: its sound lasts ", seconds,
                " s, and the limit is ", max_word_seconds, " s");
        return example;
    }
};

namespace {

/// Every example is compared at half the frame rate, for a quarter of the work. The full rate, and adapting the
/// example to the query, are kept for the few words that could still win.
constexpr std::size_t most_contenders = 3;
constexpr float contention = 0.25f;  // how far behind the leader a contender may be, as a share of the leader's cost

}  // namespace

Recognizer::Recognizer(std::size_t sample_rate) {
    require(min_rate <= sample_rate && sample_rate <= max_rate, "sample_rate must be from ", min_rate, " to ", max_rate,
            " Hz, not ", sample_rate);
    front_end_ = std::make_shared<const FrontEnd>(FrontEnd{sample_rate, Conditioner(sample_rate)});
}

std::size_t Recognizer::sample_rate() const { return front_end_->sample_rate; }

std::vector<Label> Recognizer::labels() const {
    std::vector<Label> result;
    for (const auto& example : examples_) result.push_back(example->take.label);
    return result;
}

void Recognizer::add(Signal signal, const Label& label, const Execution& execution) {
    examples_.push_back(front_end_->enrol(signal, label, {"signal"}, execution));
}

void Recognizer::add(Span<const Signal> signals, Span<const Label> labels, const Execution& execution) {
    require(labels.size() == signals.size(), "there are ", signals.size(), " signals but ", labels.size(), " labels");
    std::vector<std::shared_ptr<const Example>> added(signals.size());
    parallel_for(signals.size(), execution, [&](std::size_t k, const Execution& inner) {
        added[k] = front_end_->enrol(signals[k], labels[k], {"signals", k}, inner);
    });
    examples_.insert(examples_.end(), added.begin(), added.end());
}

void Recognizer::remove(const Label& label) {
    const auto kept_end = std::remove_if(examples_.begin(), examples_.end(),
                                         [&](const auto& example) { return example->take.label == label; });
    const auto* text = std::get_if<std::string>(&label);
    require(kept_end != examples_.end(),
            text ? join("the text label '", *text, "'") : join("the integer label ", std::get<std::int64_t>(label)),
            " is not in the vocabulary");
    examples_.erase(kept_end, examples_.end());
}

std::vector<Label> Recognizer::predict(Span<const Signal> signals, const Execution& execution) const {
    require(!examples_.empty(), "this Recognizer is not fitted: it has no examples; call fit or add first");
    std::vector<Label> answers(signals.size());
    parallel_for(signals.size(), execution,
                 [&](std::size_t k, const Execution& inner) { answers[k] = nearest(signals[k], k, inner); });
    return answers;
}

const Label& Recognizer::nearest(Signal signal, std::size_t index, const Execution& execution) const {
    front_end_->check(signal, {"signals", index});
    Utterance query = analyse(front_end_->condition(signal, execution), execution);
    const Matcher rough(query.spectra.halved(), query.noise);

    struct Candidate {
        float cost;
        const Example* example;
    };
    const auto cheaper = [](const Candidate& a, const Candidate& b) { return a.cost < b.cost; };
    std::vector<Candidate> ranking;
    for (const auto& example : examples_) {
        checkpoint(execution);
        ranking.push_back({rough.cost(example->sketch), example.get()});
    }
    std::stable_sort(ranking.begin(), ranking.end(), cheaper);

    std::vector<Candidate> contenders;  // the best example of each word that is close to the leader
    const float limit = ranking[0].cost + contention * std::abs(ranking[0].cost);
    for (const Candidate& next : ranking) {
        if (next.cost > limit || contenders.size() == most_contenders) break;
        const auto same_word = [&](const Candidate& c) { return c.example->take.label == next.example->take.label; };
        if (std::none_of(contenders.begin(), contenders.end(), same_word)) contenders.push_back(next);
    }
    if (contenders.size() > 1) {
        const Matcher fine(std::move(query.spectra), query.noise);
        for (Candidate& contender : contenders) contender.cost = fine.adapted_cost(contender.example->word);
    }
    return std::min_element(contenders.begin(), contenders.end(), cheaper)->example->take.label;
}

std::string Recognizer::to_bytes() const {
    std::vector<const Take*> takes;
    for (const auto& example : examples_) takes.push_back(&example->take);
    return encode_vocabulary(sample_rate(), takes);
}

Recognizer Recognizer::from_bytes(std::string_view bytes, const Execution& execution) {
    Vocabulary stored = decode_vocabulary(bytes);
    Recognizer recognizer(stored.sample_rate);
    recognizer.examples_.resize(stored.takes.size());
    parallel_for(stored.takes.size(), execution, [&](std::size_t k, const Execution& inner) {
        recognizer.examples_[k] = recognizer.front_end_->prepare(std::move(stored.takes[k]), {"examples", k}, inner);
    });
    return recognizer;
}

void Recognizer::save(const std::filesystem::path& path) const { replace_file(path, to_bytes()); }

Recognizer Recognizer::load(const std::filesystem::path& path, const Execution& execution) {
    // A large file of another kind is refused before it is read.
    check_vocabulary_header(read_file(path, vocabulary_header_size));
    return from_bytes(read_file(path), execution);
}

}  // namespace voxspan
