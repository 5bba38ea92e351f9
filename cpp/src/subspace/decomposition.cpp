#include "subspace/decomposition.hpp"

#include <algorithm>
#include <cmath>

#include "platform/dispatch.hpp"
#include "platform/lapack.hpp"
#include "platform/parallel.hpp"
#include "subspace/framing.hpp"

namespace voxspan {
namespace {

/// Beyond this a vector of matrices outgrows the cache, and LAPACK's blocked algorithms are faster.
constexpr std::size_t max_lane_dimension = 256;

bool uses_lanes(const SubspaceOptions& options) {
    return options.solver == Solver::kernel && options.dimension <= max_lane_dimension;
}

void decompose_by_lapack(Signal samples, const SubspaceOptions& options, double* values, double* vectors) {
    std::vector<double> frame(options.frame_length);
    std::copy(samples.begin(), samples.end(), frame.begin());
    const lapack::Spectrum pairs = lapack::right_singular_pairs(toeplitz(frame, options.dimension));
    std::copy(pairs.values.begin(), pairs.values.end(), values);
    for (std::size_t k = 0; k < options.dimension; ++k) {
        const double sign = pairs.vectors(k, 0) < 0.0 ? -1.0 : 1.0;
        for (const double entry : pairs.vectors.row(k)) *vectors++ = sign * entry;
    }
}

}  // namespace

SubspaceFrames allocate_frames(std::size_t count, std::size_t dimension) {
    return {Matrix(count, dimension), Matrix(count * dimension, dimension)};
}

std::size_t frames_per_task(const SubspaceOptions& options) {
    const std::size_t m = options.dimension;
    if (!uses_lanes(options)) return pieces(1'000'000, m * m * options.frame_length + 10'000);
    return kernels::max_lanes<double> * pieces(250'000, m * (m * m + options.frame_length));
}

void decompose(Signal x, std::size_t first, const SubspaceOptions& options, const Execution& execution,
               SubspaceFrames& out) {
    const std::size_t m = options.dimension;
    const std::size_t count = out.values.rows();
    const std::size_t step = frames_per_task(options);
    parallel_for(pieces(count, step), execution, [&](std::size_t task, const Execution&) {
        const std::size_t begin = task * step;
        const std::size_t end = std::min(begin + step, count);
        if (uses_lanes(options)) {
            dispatch<kernels::subspace::Subspace>().singular_pairs(frames_of(x, first + begin, end - begin, options), m,
                                                                   &out.values(begin, 0), &out.vectors(begin * m, 0));
            return;
        }
        for (std::size_t t = begin; t < end; ++t) {
            decompose_by_lapack(x.slice((first + t) * options.hop_length, options.frame_length), options,
                                &out.values(t, 0), &out.vectors(t * m, 0));
        }
    });
}

}  // namespace voxspan
