#include "words/scanner.hpp"

#include <algorithm>

#include "platform/dispatch.hpp"

namespace voxspan {

Scanner::Scanner(Span<const Word> words, std::size_t most_steps) : words_(words), costs_(words.size() * memory) {
    std::size_t total = 0, longest = 0;
    for (const Word& word : words) {
        for (const Example* example : word.takes) {
            total += example->pattern.size();
            longest = std::max(longest, example->pattern.size());
        }
    }
    latest_.resize(total);
    totals_.resize((most_steps + 1) * Warping::width_of(longest));
    distances_.resize(totals_.size());
    reset();
}

void Scanner::advance(Span<const Step> steps) {
    float* latest = latest_.data();
    for (std::size_t word = 0; word < words_.size(); ++word) {
        const auto cost = [&](std::size_t t) -> float& { return costs_[word * memory + (now_ + t) % memory]; };
        for (std::size_t t = 0; t < steps.size(); ++t) cost(t) = Warping::unreachable;
        for (const Example* example : words_[word].takes) {
            if (!example->pattern.is_speech()) continue;
            const std::size_t length = example->pattern.size(), width = Warping::width_of(length);
            const auto row = [&](std::size_t index) { return &totals_[index * width + Warping::lead]; };
            for (std::size_t t = 0; t < steps.size(); ++t) open_row(row(t), 0.0f);
            std::copy_n(latest, length, row(0));
            dispatch<Warping>().advance(steps.data(), steps.size(), example->pattern.columns(), distances_.data(),
                                        totals_.data());
            for (std::size_t t = 0; t < steps.size(); ++t) cost(t) = std::min(cost(t), row(t + 1)[length - 1]);
            latest = std::copy_n(row(steps.size()), length, latest);
        }
    }
    now_ += steps.size();
}

void Scanner::reset() {
    now_ = 0;
    std::fill(latest_.begin(), latest_.end(), Warping::unreachable);
    std::fill(costs_.begin(), costs_.end(), Warping::unreachable);
}

void Scanner::visit(Archive& archive) {
    const std::size_t size = latest_.size();
    archive(now_, latest_, costs_);
    archive.expect(latest_.size() == size && costs_.size() == words_.size() * memory);
}

}  // namespace voxspan
