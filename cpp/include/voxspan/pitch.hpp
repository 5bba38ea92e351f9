// Pitch and intensity.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "voxspan/execution.hpp"
#include "voxspan/span.hpp"

namespace voxspan {

struct PitchOptions {
    double time_step = 0.01;  ///< from 0.001 to 10 seconds
};

/// The pitch and the intensity of T frames. They are those of a FormantTrack with the same time step.
struct PitchTrack {
    double time_step = 0.0;
    std::vector<double> times;        ///< (T) centres of the frames, in seconds from the start of the signal
    std::vector<double> frequencies;  ///< (T) in Hz; NaN where unvoiced
    std::vector<double> intensity;    ///< (T) in dB, with samples taken for pascals; -300 in digital silence
};

/// Tracks the pitch of any voice from 40 to 1000 Hz, with no range to choose.
/// @throws std::invalid_argument if `x` is shorter than 30 ms or not finite, the rate is below 4 kHz or above 768 kHz,
///         or the time step is out of range
VOXSPAN_API PitchTrack pitch(Signal x, std::size_t sample_rate, const PitchOptions& options = {},
                             const Execution& execution = {});

/// pitch() for a signal that arrives in pieces. It behaves as a FormantStream does.
class VOXSPAN_API PitchStream {
public:
    /// @throws std::invalid_argument if the rate or the time step is out of range
    explicit PitchStream(std::size_t sample_rate, const PitchOptions& options = {});
    PitchStream(PitchStream&&) noexcept;
    PitchStream& operator=(PitchStream&&) noexcept;
    ~PitchStream();

    /// Returns the frames that are settled.
    /// @throws std::invalid_argument if a sample is not finite; the stream is then as it was
    PitchTrack push(Signal chunk, const Execution& execution = {});

    /// Ends the signal: returns its remaining frames, and gets ready for a new signal.
    PitchTrack flush(const Execution& execution = {});

    /// The settings and the place in the stream, from which `from_bytes` goes on exactly as this one would.
    std::string to_bytes() const;

    /// @throws std::invalid_argument if the bytes are damaged, or come from another class or an incompatible version
    static PitchStream from_bytes(std::string_view bytes);

private:
    class VOXSPAN_HIDDEN State;
    std::unique_ptr<State> state_;
};

}  // namespace voxspan
