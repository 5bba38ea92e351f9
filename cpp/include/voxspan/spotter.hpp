// Listening for enrolled words in a stream.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "voxspan/recognizer.hpp"

namespace voxspan {

/// Reports each enrolled word once, within 0.4 s of its end, and ignores everything else.
/// A word with which an enrolled phrase begins waits for the rest of the phrase, if speech goes on after it.
///
/// Any chunk sizes give the same events. It follows changes of noise and level, and remembers only the last few
/// seconds, so it cannot drift. After construction it allocates nothing but the events it returns.
/// It keeps the vocabulary as it was at construction. Use a spotter from one thread at a time.
class VOXSPAN_API Spotter {
public:
    /// @param sample_rate  of the stream; 0 for the recognizer's
    /// @throws std::invalid_argument if no word is enrolled, or the rate is outside the recognizer's limits
    explicit Spotter(const Recognizer& recognizer, std::size_t sample_rate = 0);
    Spotter(Spotter&&) noexcept;
    Spotter& operator=(Spotter&&) noexcept;
    ~Spotter();

    /// Returns the words that `chunk` settles. Their times are seconds from the start of the stream.
    /// @throws std::invalid_argument if a sample is not finite; the spotter is then as it was
    std::vector<Match> push(Signal chunk, const Execution& execution = {});

    /// Ends the stream: returns a word that was still waiting, and resets.
    std::vector<Match> flush();

    /// Forgets the stream, and counts time from 0 again.
    void reset();

    /// The vocabulary and the place in the stream, from which `from_bytes` goes on exactly as this one would.
    std::string to_bytes() const;

    /// @throws std::invalid_argument if the bytes are damaged, or come from another class or an incompatible version
    static Spotter from_bytes(std::string_view bytes);

private:
    class VOXSPAN_HIDDEN State;
    std::unique_ptr<State> state_;
};

}  // namespace voxspan
