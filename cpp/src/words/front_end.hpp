#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "platform/require.hpp"
#include "words/example.hpp"
#include "words/utterance.hpp"

namespace voxspan {

/// @return the rate
/// @throws std::invalid_argument unless it is within the Recognizer's limits
std::size_t checked_word_rate(std::size_t sample_rate);

/// Refuses a recording that is longer than Recognizer::max_seconds.
void check_word_duration(std::size_t samples, std::size_t sample_rate, Name name);

/// Checks and analyses recordings of one sample rate.
class FrontEnd {
public:
    explicit FrontEnd(std::size_t sample_rate)
        : sample_rate_(checked_word_rate(sample_rate)), condition_(sample_rate) {}

    std::size_t sample_rate() const { return sample_rate_; }

    /// @throws std::invalid_argument if the signal is not finite, too short or too long
    void check(Signal x, Name name) const;

    Utterance analyse(Signal x, const Execution& execution) const {
        return voxspan::analyse(condition_(x, execution), execution);
    }

    /// Gives an utterance its steps. The recording must still be there.
    void embed(Utterance& utterance, const Execution& execution) const;

    /// As `analyse` and `embed`, but without a recorder's beeps, unless they are all that stands out. Its times mean
    /// nothing.
    Utterance analyse_example(Signal x, const Execution& execution) const;

    /// Analyses a take without judging it.
    std::shared_ptr<const Example> prepare(Take take, Name name, const Execution& execution) const;

    /// @param label  nothing for a counter-example
    /// @throws std::invalid_argument as `check` does, or if the signal is silent or too long for a word
    std::shared_ptr<const Example> enrol(Signal x, std::optional<Label> label, Name name,
                                         const Execution& execution) const;

    /// Analyses a take from a file. What one release enrolled, every later one must open.
    /// @throws std::invalid_argument if no release can have enrolled it, and it cannot be used
    std::shared_ptr<const Example> restore(Take take, Name name, const Execution& execution) const;

private:
    std::size_t sample_rate_;
    Conditioner condition_;
};

}  // namespace voxspan
