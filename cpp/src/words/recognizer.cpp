#include "voxspan/recognizer.hpp"

#include <algorithm>
#include <cmath>

#include "platform/files.hpp"
#include "platform/parallel.hpp"
#include "words/front_end.hpp"
#include "words/judge.hpp"
#include "words/ranking.hpp"

namespace voxspan {
namespace {

void check_sensitivity(double value) {
    require(0.0 <= value && value <= 1.0, "sensitivity must be from 0 to 1, not ", value);
}

std::size_t count_samples(const std::vector<std::shared_ptr<const Example>>& examples) {
    std::size_t samples = 0;
    for (const auto& example : examples) samples += example->take.mantissas.size();
    return samples;
}

/// Refuses a vocabulary before it is built, and is generous about the rest of its file, so that it can be saved.
void check_room(std::size_t examples, std::size_t samples) {
    constexpr std::size_t bytes_an_example = 1024;
    check_vocabulary_size(examples, samples * sizeof(float) + examples * bytes_an_example);
}

std::string describe(const Label& label) {
    const auto* text = std::get_if<std::string>(&label);
    return text ? join("the text label '", *text, "'") : join("the integer label ", std::get<std::int64_t>(label));
}

Utterance analysed(const FrontEnd& front_end, Signal x, Name name, const Execution& execution) {
    front_end.check(x, name);
    return front_end.analyse(x, execution);
}

}  // namespace

Recognizer::Recognizer(std::size_t sample_rate) : front_end_(std::make_shared<const FrontEnd>(sample_rate)) {}

std::size_t Recognizer::sample_rate() const { return front_end_->sample_rate(); }

std::vector<std::optional<Label>> Recognizer::labels() const {
    std::vector<std::optional<Label>> result;
    for (const auto& example : examples_) result.push_back(example->take.label);
    return result;
}

std::vector<Word> Recognizer::words(bool with_counterexamples) const {
    require(has_words(), "this Recognizer is not fitted: it has no examples of a word; call fit or add first");
    std::vector<const Example*> chosen;
    for (const auto& example : examples_) {
        if (with_counterexamples || example->take.label) chosen.push_back(example.get());
    }
    return by_word(chosen);
}

bool Recognizer::has_words() const {
    return std::any_of(examples_.begin(), examples_.end(),
                       [](const auto& example) { return example->take.label.has_value(); });
}

void Recognizer::add(Signal signal, const std::optional<Label>& label, const Execution& execution) {
    check_room(examples_.size() + 1, count_samples(examples_) + signal.size());
    examples_.push_back(front_end_->enrol(signal, label, {"signal"}, execution));
}

void Recognizer::fit(Span<const Signal> signals, Span<const Label> labels, const Execution& execution) {
    require(!signals.empty(), "signals is empty: give at least one example");
    require(labels.size() == signals.size(), "there are ", signals.size(), " signals but ", labels.size(), " labels");
    std::size_t samples = 0;
    for (const Signal signal : signals) samples += signal.size();
    check_room(signals.size(), samples);
    std::vector<std::shared_ptr<const Example>> enrolled(signals.size());
    parallel_for(signals.size(), execution, [&](std::size_t k, const Execution& inner) {
        enrolled[k] = front_end_->enrol(signals[k], labels[k], {"signals", k}, inner);
    });
    examples_ = std::move(enrolled);
    sensitivities_.by_word.clear();
}

void Recognizer::check_enrolled(const Label& label) const {
    const auto has_label = [&](const auto& example) { return example->take.label == label; };
    require(std::any_of(examples_.begin(), examples_.end(), has_label), describe(label), " is not in the vocabulary");
}

void Recognizer::remove(const std::optional<Label>& label) {
    if (label) {
        check_enrolled(*label);
        sensitivities_.by_word.erase(*label);
    }
    const auto has_label = [&](const auto& example) { return example->take.label == label; };
    examples_.erase(std::remove_if(examples_.begin(), examples_.end(), has_label), examples_.end());
}

Recognizer Recognizer::resampled(std::size_t new_rate, const Execution& execution) const {
    Recognizer result = *this;
    if (new_rate == sample_rate()) return result;
    result.front_end_ = std::make_shared<const FrontEnd>(new_rate);
    check_room(examples_.size(), count_samples(examples_) * new_rate / sample_rate());
    parallel_for(examples_.size(), execution, [&](std::size_t k, const Execution& inner) {
        const Take& take = examples_[k]->take;
        const std::vector<double> x = resample(take.samples(), sample_rate(), new_rate, inner);
        result.examples_[k] = result.front_end_->prepare(Take::from_signal(x, take.label), {"examples", k}, inner);
    });
    return result;
}

void Recognizer::set_sensitivity(double value, const std::optional<Label>& label) {
    check_sensitivity(value);
    if (label) check_enrolled(*label);
    (label ? sensitivities_.by_word[*label] : sensitivities_.overall) = value;
}

std::vector<Label> Recognizer::predict(Span<const Signal> signals, const Execution& execution) const {
    const std::vector<Word> known = words(false);
    std::vector<Label> answers(signals.size());
    parallel_for(signals.size(), execution, [&](std::size_t k, const Execution& inner) {
        Utterance query = analysed(*front_end_, signals[k], {"signals", k}, inner);
        Ranking ranking(query, known, inner);
        if (!ranking.is_settled()) {
            front_end_->embed(query, inner);
            ranking.compare_steps(inner);
            ranking.compare_closely();
        }
        answers[k] = *ranking.entries()[0].word->label();
    });
    return answers;
}

Matrix Recognizer::scores(Span<const Signal> signals, const Execution& execution) const {
    const std::vector<Word> known = words(false);
    Matrix found(signals.size(), known.size());
    parallel_for(signals.size(), execution, [&](std::size_t k, const Execution& inner) {
        Utterance query = analysed(*front_end_, signals[k], {"signals", k}, inner);
        front_end_->embed(query, inner);
        Ranking ranking(query, known, inner);
        ranking.compare_steps(inner);
        const Span<double> row = found.row(k);
        for (const Ranking::Entry& entry : ranking.entries()) row[entry.word - known.data()] = entry.score;
        ranking.compare_closely();
        // Where another look overturns the second, the two words change places.
        std::swap(row[ranking.entries()[0].word - known.data()], *std::max_element(row.begin(), row.end()));
    });
    return found;
}

Match Recognizer::recognize(Signal x, const Execution& execution) const {
    const std::vector<Word> known = words(true);
    Utterance query = analysed(*front_end_, x, {"x"}, execution);
    front_end_->embed(query, execution);
    Ranking ranking(query, known, execution);
    ranking.compare_steps(execution);
    ranking.compare_closely();

    const bool steady = is_steady(query);  // a hum has a confidence of 0, however well a vowel can be drawn out to fit
    Judge judge;
    std::vector<Candidate> candidates;
    std::vector<Guess> guesses;
    for (const Ranking::Entry& entry : Span<const Ranking::Entry>(ranking.entries()).slice(0, most_candidates)) {
        candidates.push_back(judge.examine(query, *entry.word, Reach::whole(), execution));
        guesses.push_back({entry.word, steady ? 0.0 : candidates.back().confidence()});
    }
    Match match = to_match(guesses, sensitivities_);
    match.start = query.signal.start + frame_start(query.frames[candidates[0].first]);
    match.end = query.signal.start + frame_end(query.frames[candidates[0].last]);
    return match;
}

std::string Recognizer::to_bytes() const {
    std::vector<const Take*> takes;
    for (const auto& example : examples_) takes.push_back(&example->take);
    return encode_vocabulary(sample_rate(), takes, sensitivities_);
}

Recognizer Recognizer::from_bytes(std::string_view bytes, const Execution& execution) {
    Vocabulary stored = decode_vocabulary(bytes);
    Recognizer recognizer(stored.sample_rate);
    recognizer.examples_.resize(stored.takes.size());
    parallel_for(stored.takes.size(), execution, [&](std::size_t k, const Execution& inner) {
        recognizer.examples_[k] = recognizer.front_end_->restore(std::move(stored.takes[k]), {"examples", k}, inner);
    });
    recognizer.set_sensitivity(stored.sensitivities.overall);
    for (const auto& [label, value] : stored.sensitivities.by_word) recognizer.set_sensitivity(value, label);
    return recognizer;
}

void Recognizer::save(const std::filesystem::path& path) const { replace_file(path, to_bytes()); }

Recognizer Recognizer::load(const std::filesystem::path& path, const Execution& execution) {
    // A large file of another kind is refused before it is read.
    check_vocabulary_header(read_file(path, vocabulary_header_size));
    check_vocabulary_size(0, std::filesystem::file_size(path));
    return from_bytes(read_file(path), execution);
}

}  // namespace voxspan
