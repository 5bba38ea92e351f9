#include "subspace/framing.hpp"

#include <algorithm>
#include <vector>

#include "platform/parallel.hpp"
#include "signal/checks.hpp"
#include "signal/sums.hpp"

namespace voxspan {
namespace {

void check_range(const char* name, std::size_t value, std::size_t most) {
    require(1 <= value && value <= most, name, " must be from 1 to ", most, ", not ", value);
}

}  // namespace

void check_options(const SubspaceOptions& options) {
    check_range("frame_length", options.frame_length, SubspaceOptions::max_length);
    check_range("hop_length", options.hop_length, SubspaceOptions::max_length);
    check_range("dimension", options.dimension, SubspaceOptions::max_dimension);
    require(options.frame_length >= 2 * options.dimension - 1, "dimension ", options.dimension,
            " is too large for frame_length ", options.frame_length, ": it may be at most ",
            (options.frame_length + 1) / 2);
}

std::size_t count_frames(std::size_t length, const SubspaceOptions& options) {
    const std::size_t reach = length + options.hop_length;
    return length == 0 || reach <= options.frame_length ? 0 : pieces(reach - options.frame_length, options.hop_length);
}

kernels::Frames<double> frames_of(Signal x, std::size_t first, std::size_t count, const SubspaceOptions& options) {
    const Signal rest = x.slice(first * options.hop_length);
    return {rest.data(), rest.size(), count, options.frame_length, options.hop_length};
}

double total_energy(Signal x, const SubspaceOptions& options, const Execution& execution) {
    const std::size_t length = options.frame_length;
    std::vector<double> occurrences(length);  // of each sample of a frame in its X
    for (std::size_t i = 0; i < length; ++i) occurrences[i] = double(std::min({i + 1, options.dimension, length - i}));

    double total = 0.0;
    for (std::size_t t = 0, count = count_frames(x.size(), options); t < count; ++t) {
        if (t % 256 == 0) checkpoint(execution);
        const Signal frame = x.slice(t * options.hop_length, length);
        total += sum_of(frame.size(), [&](std::size_t i) { return occurrences[i] * frame[i] * frame[i]; });
    }
    return total;
}

Matrix toeplitz(Signal frame, std::size_t dimension) {
    check_range("dimension", dimension, SubspaceOptions::max_dimension);
    check_signal(frame, {"frame"}, 1);
    require(dimension <= frame.size(), "dimension ", dimension, " is too large for a frame of ", frame.size(),
            " samples");
    Matrix X(frame.size() - dimension + 1, dimension);
    for (std::size_t i = 0; i < X.rows(); ++i) std::reverse_copy(&frame[i], &frame[i] + dimension, X.row(i).begin());
    return X;
}

}  // namespace voxspan
