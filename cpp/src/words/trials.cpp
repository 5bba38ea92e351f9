#include "words/trials.hpp"

#include "signal/checks.hpp"
#include "words/confidence.hpp"
#include "words/front_end.hpp"
#include "words/listener.hpp"
#include "words/ranking.hpp"

namespace voxspan {
namespace {

/// Calls take() after each block of the signal, and after its end.
template <class Stream, class Take>
void feed(Stream& stream, Signal x, std::size_t block, const Take& take) {
    check_samples(x, {"x"});
    for (std::size_t first = 0; first < x.size(); first += block) {
        stream.push(x.slice(first, block));
        take();
    }
    stream.flush();
    take();
}

}  // namespace

Matrix WordTrials::steps(Signal x, std::size_t sample_rate) {
    constexpr std::size_t block = 1000;
    StepStream stream(checked_word_rate(sample_rate), block, 0);
    std::vector<double> rows;
    feed(stream, x, block, [&] {
        while (const auto fresh = stream.next()) {
            for (const Step& step : *fresh) {
                rows.insert(rows.end(), std::begin(step.direction), std::end(step.direction));
                rows.insert(rows.end(), {step.certainty, step.pitch, step.voicing, step.loudness});
            }
        }
    });
    return {rows, Step::dimensions + 4};
}

Matrix WordTrials::spotting(const Recognizer& recognizer, Signal x) {
    const std::vector<Word> words = recognizer.words(false);
    Listener listener(words, recognizer.sample_rate());
    std::vector<double> rows;
    feed(listener, x, listener.most_samples(), [&] {
        while (listener.advance()) {
            for (const Candidate& found : listener.look(0)) {
                rows.insert(rows.end(), {double(found.word - words.data()), frame_start(found.first),
                                         frame_end(found.last), found.log_odds});
                for (const Clue& clue : clues()) rows.push_back(clue.of(found.evidence));
            }
        }
    });
    return {rows, 4 + clues().size()};
}

Matrix WordTrials::ranking(const Recognizer& recognizer, Signal x) {
    const std::vector<Word> words = recognizer.words(false);
    recognizer.front_end_->check(x, {"x"});
    Utterance query = recognizer.front_end_->analyse(x, {});
    recognizer.front_end_->embed(query, {});
    Ranking ranking(query, words, {});
    const Word* leader = ranking.entries()[0].word;
    ranking.compare_steps({});
    std::vector<double> rows;
    for (const Ranking::Entry& entry : ranking.entries()) {
        rows.insert(rows.end(), {double(entry.word - words.data()), entry.word == leader ? ranking.lead() : 0.0});
        for (const Ranking::Terms& terms : {ranking.second_terms(entry), ranking.third_terms(entry)}) {
            rows.insert(rows.end(), terms.begin(), terms.end());
        }
    }
    return {rows, 2 + 2 * Ranking::term_count};
}

}  // namespace voxspan
