#include "words/warper.hpp"

#include <algorithm>
#include <cmath>

#include "platform/dispatch.hpp"
#include "signal/sums.hpp"

namespace voxspan {
namespace {

/// The distance that is charged for a pattern's first steps, where the query starts after them.
constexpr float omission = 0.8f;

}  // namespace

float Warper::align(Span<const Step> query, const Pattern& pattern, Reach reach) {
    query_ = query;
    pattern_ = &pattern;
    earliest_end_ = reach.earliest_end;
    width_ = Warping::width_of(pattern.size());
    totals_.resize(std::max(totals_.size(), (query.size() + 1) * width_));
    distances_.resize(std::max(distances_.size(), query.size() * width_));

    const float speech = sum_of(query.size(), [&](std::size_t t) { return query[t].loudness; });
    const float rate = reach.unexplained / (speech + 1);
    float passed = 0.0f;
    for (std::size_t t = 0; t <= query.size(); ++t) {
        open_row(totals(t), rate * passed);
        if (t < query.size()) passed += query[t].loudness;
    }
    for (std::size_t s = 0; s < pattern.size(); ++s)
        totals(0)[s] = *(totals(0) + s - 1) + omission * pattern.weights()[s];
    dispatch<Warping>().advance(query.data(), query.size(), pattern.columns(), distances_.data(), totals_.data());

    float least = Warping::unreachable;
    for (std::size_t t = reach.earliest_end; t < query.size(); ++t) {
        const float cost = totals(t + 1)[pattern.size() - 1] + rate * passed - *(totals(t + 1) - 1);
        if (cost < least) least = cost, end_ = t;
    }
    return least;
}

void Warper::trace() {
    const Span<const float> w = pattern_->weights();
    path_.clear();
    for (std::size_t t = end_, left = pattern_->size(); left > 0; --t) {
        const std::size_t s = left - 1;
        const float *previous = totals(t) + s, *d = distances(t);
        float least = *previous + w[s] * query_[t].presence * (Warping::stay + Warping::stay_rate * d[s]);
        float passed = w[s] * d[s];
        std::size_t move = 0;
        for (std::size_t k = 1; k <= std::min(Warping::longest_move, left); ++k) {
            if (*(previous - k) + passed < least) least = *(previous - k) + passed, move = k;
            if (k < left) passed += w[s - k] * (d[s - k] + Warping::skip);
        }
        if (t == 0) move = left;
        path_.push_back({t, s, move ? Cell::meets : Cell::waits});
        for (std::size_t k = 1; k < move; ++k) path_.push_back({t, s - k, Cell::skips});
        left -= move;
    }
}

// A pause that only one side has is no difference.
float Warper::weight_at(const Cell& cell) const {
    const Step &q = query_[cell.query], &e = pattern_->steps()[cell.pattern];
    if (cell.move == Cell::meets) return std::max(weight_of(q), weight_of(e));
    return cell.move == Cell::waits ? q.presence : e.presence;
}

// A stretch of pause is spread over most of the weight that speech would have had, so that it is never the worst.
template <class Value>
float Warper::mean_over(Span<const Cell> cells, const Value& value) const {
    float sum = 0.0f, total = 0.0f;
    for (const Cell& cell : cells) {
        const Step &q = query_[cell.query], &e = pattern_->steps()[cell.pattern];
        const float weight = weight_at(cell);
        sum += weight * value(q, e, distances(cell.query)[cell.pattern]);
        total += weight;
    }
    return sum / (cells.size() < path_.size() ? std::max(total, 0.8f * float(cells.size())) : total);
}

template <class Value>
float Warper::worst_over(std::size_t length, const Value& value) const {
    float worst = 0.0f;
    for (std::size_t first = 0; first + std::min(length, path_.size()) <= path_.size(); ++first) {
        worst = std::max(worst, mean_over(Span<const Cell>(path_).slice(first, length), value));
    }
    return worst;
}

Likeness Warper::describe() {
    using S = const Step&;
    constexpr std::size_t sound = 3, syllable = 6, word = 10;  // in steps
    trace();
    const Span<const Cell> path = path_;
    const auto mean = [&](const auto& value) { return mean_over(path, value); };
    const auto distance = [](S, S, float d) { return d; };

    Likeness likeness{};
    likeness.first = path_.back().query;
    const auto lingers = [&](const Cell& cell) { return cell.move == Cell::waits && query_[cell.query].presence < 1; };
    likeness.last = std::max(std::find_if_not(path.begin(), path.end(), lingers)->query, earliest_end_);
    float met = 0.0f, waited = 0.0f, skipped = 0.0f;
    for (const Cell& cell : path)
        (cell.move == Cell::meets ? met : cell.move == Cell::waits ? waited : skipped) += weight_at(cell);
    likeness.stretch = std::log((met + waited) / (met + skipped));
    likeness.warping = (waited + skipped) / (met + waited + skipped);

    likeness.distance = mean(distance);
    likeness.worst_sound = worst_over(sound, distance);
    likeness.worst_syllable = worst_over(syllable, distance);
    likeness.worst_word = worst_over(word, distance);
    likeness.onset = mean_over(path.slice(path.size() - std::min(path.size(), sound)), distance);
    likeness.ending = mean_over(path.slice(0, sound), distance);
    const auto loud = [](S, S e, float) { return square(square(e.loudness)) + 1e-3f; };
    likeness.vowels = mean([&](S q, S e, float d) { return loud(q, e, d) * d; }) / mean(loud);
    likeness.sure_mismatch = worst_over(sound, [](S q, S, float d) { return q.certainty * d; });
    likeness.sure_match = mean([](S q, S, float d) { return q.certainty * (1 - d); });
    likeness.certainty = mean([](S q, S, float) { return q.certainty; });
    likeness.pattern_certainty = mean([](S, S e, float) { return e.certainty; });

    const auto voiced = [](S q, S e, float) { return square(q.voicing * e.voicing); };
    const float voicing = mean(voiced) + 1e-3f;
    const float shift = mean([&](S q, S e, float d) { return voiced(q, e, d) * (q.pitch - e.pitch); }) / voicing;
    likeness.melody =
        mean([&](S q, S e, float d) { return voiced(q, e, d) * std::abs(q.pitch - e.pitch - shift); }) / voicing;
    likeness.key = std::abs(shift);
    return likeness;
}

void Warper::reserve(std::size_t query_steps, std::size_t pattern_steps) {
    totals_.reserve((query_steps + 1) * Warping::width_of(pattern_steps));
    distances_.reserve(totals_.capacity());
    path_.reserve(query_steps + pattern_steps);
}

}  // namespace voxspan
