#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "platform/archive.hpp"
#include "words/example.hpp"

namespace voxspan {

/// Carries every example's alignment along a stream, and so knows at each step how well each word could end there.
/// After construction it does not allocate.
class Scanner {
public:
    /// The number of past steps whose costs are kept.
    static constexpr std::size_t memory = 16;

    /// @param words       must outlive it
    /// @param most_steps  in one call of `advance`
    Scanner(Span<const Word> words, std::size_t most_steps);

    void advance(Span<const Step> steps);

    /// The number of steps since the stream began.
    std::size_t now() const { return now_; }

    /// The mean distance of a word's nearest take, if the word ends at this step. Only takes of speech count.
    float cost(std::size_t word, std::size_t step) const { return costs_[word * memory + step % memory]; }

    void reset();
    void visit(Archive& archive);

private:
    Span<const Word> words_;
    std::size_t now_ = 0;
    std::vector<float> latest_;  // the last row of A, for one example after another
    std::vector<float> costs_, totals_, distances_;
};

}  // namespace voxspan
