#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "voxspan/execution.hpp"
#include "voxspan/span.hpp"

namespace voxspan {

/// The low-pass filter of a Resampler. Frequencies are shares of the lower rate's Nyquist frequency.
struct ResamplerOptions {
    double passband = 0.9;       ///< kept up to here; above 0
    double stopband = 1.0;       ///< removed from here; at least 0.01 above the passband, and at most 2 - passband
    double attenuation = 100.0;  ///< of the stopband, in dB, from 50 to 150; the passband's ripple is as small
};

/// Changes the sample rate of a signal that arrives in pieces, with a linear-phase polyphase filter.
///
/// Output n lies at the time of input n * from / to, so there is no delay, and L inputs give ceil(L * to / from)
/// outputs. Any chunk sizes give the same samples. Copies share the filter; use each from one thread at a time.
class VOXSPAN_API Resampler {
public:
    static constexpr std::size_t min_rate = 1'000;
    static constexpr std::size_t max_rate = 768'000;

    /// @throws std::invalid_argument if a rate or an option is out of range
    Resampler(std::size_t from, std::size_t to, const ResamplerOptions& options = {});

    /// Appends to `output` the samples that `chunk` completes.
    /// @param threads  how many may share a long chunk; 0 for one a core
    /// @throws std::invalid_argument if a sample is not finite; the resampler is then as it was
    void push(Signal chunk, std::vector<double>& output, std::size_t threads = 1);

    /// Ends the signal: appends the remaining samples, and gets ready for a new signal.
    void flush(std::vector<double>& output);

private:
    struct VOXSPAN_HIDDEN Filter;
    void reset();
    void emit(std::vector<double>& output, std::size_t threads);
    friend class Archive;
    void visit(class Archive& archive);

    std::shared_ptr<const Filter> filter_;
    std::vector<double> window_;  // the inputs from the first tap of the next output on
    std::size_t phase_ = 0;       // of the next output
};

/// A whole signal at another rate; a copy of it when the rates are equal.
/// @throws std::invalid_argument if a rate is out of range or a sample is not finite
VOXSPAN_API std::vector<double> resample(Signal x, std::size_t from, std::size_t to, const Execution& execution = {});

}  // namespace voxspan
