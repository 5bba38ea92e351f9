#pragma once

#include "platform/require.hpp"
#include "voxspan/statespace.hpp"

namespace voxspan {

/// Refuses an order or a number of outputs that is zero or past its limit.
void check_model_size(std::size_t p, std::size_t m);

/// Refuses a series that is not whole steps, or holds an infinity or a value whose square could overflow.
/// `row` is what the message calls one of the rows of `outputs` values.
/// @return the number of steps
std::size_t check_series(Series y, std::size_t outputs, Name name, const char* row = "step");

/// Runs a step, and returns false in place of the std::invalid_argument with which the core refuses something.
template <class Step>
bool succeeds(const Step& step) {
    try {
        step();
        return true;
    } catch (const std::invalid_argument&) {
        return false;
    }
}

}  // namespace voxspan
