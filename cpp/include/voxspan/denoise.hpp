// Removing background noise from speech, by keeping the signal subspace of the prewhitened sound.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "voxspan/execution.hpp"
#include "voxspan/export.h"
#include "voxspan/span.hpp"

namespace voxspan {

struct DenoiseOptions {
    static constexpr std::size_t min_rate = 8'000;
    static constexpr std::size_t max_channels = 256;
    static constexpr double max_strength = 10.0;

    /// Multiplies every attenuation in dB: 0 returns the input, and 0.5 takes half as much as the default.
    double strength = 1.0;
    /// The signal's samples are interleaved. Each channel is denoised on its own.
    std::size_t channels = 1;
    /// The noise alone, at least 50 ms of it, with the signal's rate and channels; or nothing. The estimate of the
    /// noise starts from it, and goes on to follow the signal. Only the constructor, or `denoise`, reads it.
    Signal noise;
};

/// A whole signal with its background noise removed. It has the same length, alignment and level.
/// @throws std::invalid_argument as a Denoiser would
VOXSPAN_API std::vector<double> denoise(Signal x, std::size_t sample_rate, const DenoiseOptions& options = {},
                                        const Execution& execution = {});

/// Removes background noise from a signal that arrives in pieces, in constant memory.
///
/// Output n belongs to input n: the output comes later, but is not shifted. Any chunk sizes give the same samples as
/// `denoise`, bit for bit. Use a denoiser from one thread at a time.
class VOXSPAN_API Denoiser {
public:
    /// @throws std::invalid_argument if the rate is below min_rate or above 768 kHz, or an option is out of range
    explicit Denoiser(std::size_t sample_rate, const DenoiseOptions& options = {});
    Denoiser(Denoiser&&) noexcept;
    Denoiser& operator=(Denoiser&&) noexcept;
    ~Denoiser();

    /// The most samples of a channel that are ever held back: about 88 ms.
    std::size_t latency() const;

    /// Appends to `output` the samples that `chunk` completes.
    /// @throws std::invalid_argument if a sample is not finite, or the channels do not all get the same number; the
    ///         denoiser is then as it was. If the checkpoint throws, the signal so far is forgotten
    void push(Signal chunk, std::vector<double>& output, const Execution& execution = {});

    /// Ends the signal: appends the samples that were held back, and gets ready for a new signal.
    void flush(std::vector<double>& output);

    /// The settings and the place in the stream, from which `from_bytes` goes on exactly as this one would.
    std::string to_bytes() const;

    /// @throws std::invalid_argument if the bytes are damaged, or come from another class or an incompatible version
    static Denoiser from_bytes(std::string_view bytes);

private:
    friend std::vector<double> denoise(Signal, std::size_t, const DenoiseOptions&, const Execution&);
    class VOXSPAN_HIDDEN State;
    std::unique_ptr<State> state_;
};

}  // namespace voxspan
