// From several channels to one.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "voxspan/execution.hpp"
#include "voxspan/span.hpp"

namespace voxspan {

struct DownmixOptions {
    static constexpr std::size_t max_channels = 1024;

    std::size_t channels = 2;  ///< interleaved
    /// Holds nothing back, and so takes about 0.1 s of the first sound to learn how the microphones stand.
    /// Otherwise samples wait for about a second.
    bool live = false;
};

/// Makes one channel of a signal that arrives in pieces. Any chunk sizes give the same samples.
///
/// The result is the channels' average wherever that does no harm: where they are in phase, or hold different sounds.
/// Microphones that stand apart hear one sound at two times, and their average is a comb filter that moves formants.
/// Of such channels only the loudest is kept. Use a downmixer from one thread at a time.
class VOXSPAN_API Downmixer {
public:
    /// @throws std::invalid_argument if the rate is 0, or the channels are not from 1 to max_channels
    explicit Downmixer(std::size_t sample_rate, const DownmixOptions& options = {});
    Downmixer(Downmixer&&) noexcept;
    Downmixer& operator=(Downmixer&&) noexcept;
    ~Downmixer();

    /// Appends to `output` the samples that are settled.
    /// @throws std::invalid_argument if the chunk ends within a frame or is not finite; nothing has then changed
    void push(Signal chunk, std::vector<double>& output);

    /// Ends the signal: appends the remaining samples, and gets ready for a new signal.
    void flush(std::vector<double>& output);

private:
    class VOXSPAN_HIDDEN State;
    std::unique_ptr<State> state_;
};

}  // namespace voxspan
