#pragma once

#include <algorithm>
#include <cstddef>

#include "kernels/words/matching.hpp"
#include "platform/parallel.hpp"
#include "voxspan/matrix.hpp"

namespace voxspan {

using kernels::words::Columns;
using kernels::words::LogSubspace;
using kernels::words::Matching;

/// Numbers for each frame, one column a frame, with the zero margins that the kernels read into.
class FrameTable {
public:
    FrameTable() = default;
    FrameTable(std::size_t rows, std::size_t frames) { reshape(rows, frames); }

    /// Becomes a table of zeros, in the memory that it has if that is enough.
    void reshape(std::size_t rows, std::size_t frames) {
        entries_.reshape(rows, (pieces(frames, margin) + 2) * margin);
        frames_ = frames;
    }

    std::size_t rows() const { return entries_.rows(); }
    std::size_t frames() const { return frames_; }
    Span<float> row(std::size_t index) { return entries_.row(index).slice(margin, frames_); }
    Span<const float> row(std::size_t index) const { return entries_.row(index).slice(margin, frames_); }

    Columns<const float> view() const { return {entries_.data() + margin, frames_, entries_.columns()}; }
    Columns<float> writable() { return {entries_.data() + margin, frames_, entries_.columns()}; }

    /// Becomes a copy of the frames [first, stop) of another table.
    void assign(const FrameTable& source, std::size_t first, std::size_t stop) {
        reshape(source.rows(), stop - first);
        for (std::size_t r = 0; r < rows(); ++r) std::copy_n(&source.row(r)[first], stop - first, row(r).begin());
    }

    /// Becomes the mean of each two frames of `full`. An odd last frame stays as it is.
    void halve(const FrameTable& full) {
        reshape(full.rows(), pieces(full.frames(), 2));
        for (std::size_t r = 0; r < rows(); ++r) {
            const Span<const float> from = full.row(r);
            const Span<float> to = row(r);
            to[to.size() - 1] = from[from.size() - 1];
            for (std::size_t t = 0; t < from.size() / 2; ++t) to[t] = (from[2 * t] + from[2 * t + 1]) / 2;
        }
    }

    /// Fills the margins with the first and last frames, for a signal that may go on as it ends.
    void extend_edges() {
        for (std::size_t r = 0; r < rows(); ++r) {
            const Span<float> values = row(r);
            std::fill(entries_.row(r).begin(), values.begin(), *values.begin());
            std::fill(values.end(), entries_.row(r).end(), *(values.end() - 1));
        }
    }

private:
    static constexpr std::size_t margin = kernels::max_lanes<float>;
    static_assert(2 * Matching::context <= margin);

    std::size_t frames_ = 0;
    MatrixOf<float> entries_;
};

}  // namespace voxspan
