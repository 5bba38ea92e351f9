#pragma once

#include <algorithm>
#include <vector>

#include "kernels/words/warping.hpp"
#include "voxspan/span.hpp"
#include "words/frame_table.hpp"

namespace voxspan {

using kernels::words::Step;
using kernels::words::Warping;

/// How much a step counts: fully if it holds even a faint sound of speech, and little if it is a pause.
inline float weight_of(const Step& step) { return 0.4f + 0.6f * std::min(3 * step.loudness, 1.0f); }

/// Prepares a row of A, given its entry for step 0, so that the word may start at the next query step at this cost.
inline void open_row(float* row, float cost) {
    std::fill(row - Warping::longest_move, row - 1, Warping::unreachable);
    *(row - 1) = cost;
}

/// The steps of a word, ready to be aligned with.
class Pattern {
public:
    /// Uses the memory that it has, if that is enough.
    void assign(Span<const Step> steps) {
        steps_.assign(steps.begin(), steps.end());
        table_.reshape(Warping::example_rows, steps.size());
        float total = 0.0f, loudness = 0.0f, squares = 0.0f;
        for (const Step& step : steps) {
            total += weight_of(step);
            loudness += step.loudness;
            squares += step.loudness * step.loudness;
        }
        is_speech_ = squares > 0.5f * loudness;
        for (std::size_t s = 0; s < steps.size(); ++s) {
            for (std::size_t k = 0; k < Step::dimensions; ++k) table_.row(k)[s] = steps[s].direction[k];
            table_.row(Step::dimensions)[s] = weight_of(steps[s]) / total;
        }
    }

    std::size_t size() const { return steps_.size(); }
    Span<const Step> steps() const { return steps_; }
    /// The network makes of a whistle or a clap much the same as of silence, so their steps say nothing.
    bool is_speech() const { return is_speech_; }
    /// They sum to 1.
    Span<const float> weights() const { return table_.row(Step::dimensions); }
    Columns<const float> columns() const { return table_.view(); }

private:
    std::vector<Step> steps_;
    FrameTable table_;
    bool is_speech_ = false;
};

}  // namespace voxspan
