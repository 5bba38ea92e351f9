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
    for (std::size_t s = 0; s < pattern.size(); ++s) totals(0)[s] = *(totals(0) + s - 1) + omission * pattern.weights()[s];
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
        float least = *previous + w[s] * (Warping::stay + Warping::stay_rate * d[s]);
        float passed = w[s] * d[s];
        std::size_t move = 0;
        for (std::size_t k = 1; k <= std::min(Warping::longest_move, left); ++k) {
            if (*(previous - k) + passed < least) least = *(previous - k) + passed, move = k;
            if (k < left) passed += w[s - k] * (d[s - k] + Warping::skip);
        }
        if (t == 0) move = left;
        for (std::size_t k = 0; k < std::max<std::size_t>(move, 1); ++k) path_.push_back({t, s - k});
        left -= move;
    }
}

float Warper::weight_at(Cell cell) const {
    return std::max(weight_of(query_[cell.query]), weight_of(pattern_->steps()[cell.pattern]));
}

// A stretch of pause is spread over the weight that speech would have had, so that it is never the worst.
float Warper::worst_over(std::size_t cells) const {
    cells = std::min(cells, path_.size());
    float worst = 0.0f;
    for (std::size_t first = 0; first + cells <= path_.size(); ++first) {
        float sum = 0.0f, total = 0.0f;
        for (const Cell& cell : Span<const Cell>(path_).slice(first, cells)) {
            sum += weight_at(cell) * distances(cell.query)[cell.pattern];
            total += weight_at(cell);
        }
        worst = std::max(worst, sum / std::max(total, 0.8f * float(cells)));
    }
    return worst;
}

Likeness Warper::describe() {
    trace();
    Likeness likeness{};
    likeness.first = path_.back().query;
    likeness.last = path_.front().query;
    const auto length = float(likeness.last + 1 - likeness.first), own_length = float(pattern_->size());
    likeness.stretch = std::log(length / own_length);
    likeness.warping = 2 - (length + own_length) / float(path_.size());
    likeness.worst_sound = worst_over(3);
    likeness.worst_syllable = worst_over(6);

    float total = 0.0f, voiced = 1e-3f, shift = 0.0f;
    const auto both_voiced = [](const Step& q, const Step& e) { return square(q.voicing * e.voicing); };
    for (const Cell& cell : path_) {
        const Step &q = query_[cell.query], &e = pattern_->steps()[cell.pattern];
        const float weight = weight_at(cell);
        total += weight;
        likeness.distance += weight * distances(cell.query)[cell.pattern];
        likeness.envelope += weight * std::abs(q.loudness - e.loudness);
        likeness.certainty += weight * q.certainty;
        likeness.pattern_certainty += weight * e.certainty;
        voiced += both_voiced(q, e);
        shift += both_voiced(q, e) * (q.pitch - e.pitch);
    }
    for (float* mean : {&likeness.distance, &likeness.envelope, &likeness.certainty, &likeness.pattern_certainty}) *mean /= total;
    shift /= voiced;
    for (const Cell& cell : path_) {
        const Step &q = query_[cell.query], &e = pattern_->steps()[cell.pattern];
        likeness.melody += both_voiced(q, e) * std::abs(q.pitch - e.pitch - shift) / voiced;
    }
    likeness.key = std::abs(shift);
    return likeness;
}

void Warper::reserve(std::size_t query_steps, std::size_t pattern_steps) {
    totals_.reserve((query_steps + 1) * Warping::width_of(pattern_steps));
    distances_.reserve(totals_.capacity());
    path_.reserve(query_steps + pattern_steps);
}

}  // namespace voxspan
