// Formant tracking.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "voxspan/execution.hpp"
#include "voxspan/identification.hpp"
#include "voxspan/matrix.hpp"

namespace voxspan {

enum class FormantMethod {
    /// Fits autoregressions with observation noise at several ceilings, and tracks a path through all their poles,
    /// guided by a small network.
    pooled,
    /// The recipe of Smith, de Freitas, Robinson and Niranjan (1999): a free model of order 8 for each 15 ms frame.
    paper,
};

struct FormantOptions {
    static constexpr std::size_t max_count = 4;
    static constexpr std::size_t min_rate = 4'000;
    static constexpr std::size_t max_iterations = 1000;
    static constexpr double min_time_step = 0.001, max_time_step = 10.0;

    std::size_t count = 3;            ///< formants to report, from F1 up: 1 to max_count
    std::optional<double> time_step;  ///< in seconds; by default 0.01, or the paper's 0.0075
    FormantMethod method = FormantMethod::pooled;
    Start init = Start::subspace;  ///< of EM in the paper's method
    /// The most EM iterations a frame, up to max_iterations; by default 20, or the paper's 50.
    /// With 0 the pooled method leaves noise out of its models, and the paper's method keeps its start.
    std::optional<std::size_t> iterations;
};

/// Formants of T frames, in Hz. Pauses are NaN.
struct FormantTrack {
    double time_step = 0.0;
    std::vector<double> times;         ///< (T) centres of the frames, in seconds from the start of the signal
    Matrix frequencies;                ///< (T, count), rising along each row
    Matrix bandwidths;                 ///< (T, count)
    Matrix deviations;                 ///< (T, count): the standard deviation of each frequency
    std::vector<std::uint8_t> voiced;  ///< (T): whether the frame has a pitch
    std::vector<double> pitch;         ///< (T); NaN where unvoiced
    std::vector<double> intensity;     ///< (T) in dB, as in a PitchTrack
    Matrix alternatives;               ///< (T, count): the likeliest reading that differs in F1, F2 or F3, or NaN
};

/// Tracks the formants of any voice, with no ceiling to choose.
/// @throws std::invalid_argument if `x` is shorter than 30 ms or not finite, the rate is below min_rate or above
///         768 kHz, or an option is out of range
VOXSPAN_API FormantTrack formants(Signal x, std::size_t sample_rate, const FormantOptions& options = {},
                                  const Execution& execution = {});

/// formants() for a signal that arrives in pieces, in constant memory. Any chunk sizes give the same frames, bit for
/// bit. A signal shorter than 30 ms has none.
///
/// Frames come out in blocks of several seconds, so this is for long recordings, not for a live display.
/// Use a stream from one thread at a time.
class VOXSPAN_API FormantStream {
public:
    /// @throws std::invalid_argument if the rate is below min_rate or above 768 kHz, or an option is out of range
    explicit FormantStream(std::size_t sample_rate, const FormantOptions& options = {});
    FormantStream(FormantStream&&) noexcept;
    FormantStream& operator=(FormantStream&&) noexcept;
    ~FormantStream();

    /// Returns the frames that are settled.
    /// @throws std::invalid_argument if a sample is not finite; the stream is then as it was.
    ///         If the checkpoint throws, the signal so far is forgotten
    FormantTrack push(Signal chunk, const Execution& execution = {});

    /// Ends the signal: returns its remaining frames, and gets ready for a new signal.
    FormantTrack flush(const Execution& execution = {});

    /// The settings and the place in the stream, from which `from_bytes` goes on exactly as this one would.
    std::string to_bytes() const;

    /// @throws std::invalid_argument if the bytes are damaged, or come from another class or an incompatible version
    static FormantStream from_bytes(std::string_view bytes);

private:
    friend FormantTrack formants(Signal, std::size_t, const FormantOptions&, const Execution&);
    class VOXSPAN_HIDDEN State;
    std::unique_ptr<State> state_;
};

}  // namespace voxspan
