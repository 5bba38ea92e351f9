// The singular value decomposition of each frame's Toeplitz matrix: section 2 of Tan, Rao and Daya Sagar,
// "A signal subspace approach for speech modelling and classification", Signal Processing (2007).
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "voxspan/execution.hpp"
#include "voxspan/matrix.hpp"
#include "voxspan/span.hpp"

namespace voxspan {

enum class Solver {
    /// Eigenpairs of the Gram matrix X'X. Squaring loses singular values below 1e-8 of the frame's largest.
    kernel,
    /// LAPACK's SVD of X itself: slower, and resolves singular values down to 1e-16 of the largest.
    lapack,
};

/// How a signal is cut into frames and decomposed. Lengths are in samples.
///
/// A signal of L samples has ceil((L - K) / hop_length) + 1 frames, the last padded with zeros.
struct SubspaceOptions {
    static constexpr std::size_t max_dimension = 512;
    static constexpr std::size_t max_length = 32768;

    std::size_t frame_length = 160;  ///< K, from 2m - 1 to max_length
    std::size_t hop_length = 40;     ///< from 1 to max_length
    std::size_t dimension = 20;      ///< m, from 1 to max_dimension
    Solver solver = Solver::kernel;
};

/// The right singular pairs of T consecutive frames.
struct SubspaceFrames {
    Matrix values;   ///< (T, m), falling along each row
    Matrix vectors;  ///< (T * m, m); row t * m + k is v_k of frame t, with a first entry that is not negative
};

/// The measurement matrix of eq. 3: X(i, j) = frame[i + m - 1 - j].
/// @return (K - m + 1, m)
/// @throws std::invalid_argument unless 1 <= m <= K and the samples are finite
VOXSPAN_API Matrix toeplitz(Signal frame, std::size_t dimension);

/// Decomposes a signal that arrives in pieces. Any chunk sizes give the same frames, bit for bit.
///
/// It holds less than one frame of samples between calls. Use a stream from one thread at a time.
class VOXSPAN_API SubspaceStream {
public:
    /// @throws std::invalid_argument if an option is out of range
    explicit SubspaceStream(const SubspaceOptions& options = {});

    /// Returns the frames that `chunk` completes. If it throws, the stream is as it was.
    /// @throws std::invalid_argument if a sample is not finite
    SubspaceFrames push(Signal chunk, const Execution& execution = {});

    /// Ends the signal: returns its padded last frame, if it has one, and gets ready for a new signal.
    SubspaceFrames flush();

    /// The settings and the place in the stream, from which `from_bytes` goes on exactly as this one would.
    std::string to_bytes() const;

    /// @throws std::invalid_argument if the bytes are damaged, or come from another class or an incompatible version
    static SubspaceStream from_bytes(std::string_view bytes);

private:
    SubspaceOptions options_;
    std::vector<double> pending_;  // the samples from the start of the next frame on
    std::size_t samples_seen_ = 0;
    std::size_t frames_done_ = 0;
};

}  // namespace voxspan
