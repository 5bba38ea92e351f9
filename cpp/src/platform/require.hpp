#pragma once

#include <cstddef>
#include <sstream>
#include <stdexcept>
#include <string>

#if __FINITE_MATH_ONLY__
#error "voxspan tests for NaN, so it cannot be compiled with -ffast-math, -Ofast or -ffinite-math-only"
#endif

namespace voxspan {

/// The parts, as an output stream prints them.
template <class... Parts>
std::string join(const Parts&... parts) {
    std::ostringstream text;
    (text << ... << parts);
    return text.str();
}

/// Refuses a bad argument. The message is put together only on failure.
template <class... Parts>
void require(bool condition, const Parts&... message) {
    if (!condition) throw std::invalid_argument(join(message...));
}

/// Names an argument, or one item of it, in a message: `x`, `signals[3]`.
struct Name {
    static constexpr std::size_t whole = std::size_t(-1);
    const char* argument;
    std::size_t index = whole;
};

inline std::ostream& operator<<(std::ostream& text, const Name& name) {
    return name.index == Name::whole ? text << name.argument : text << name.argument << '[' << name.index << ']';
}

}  // namespace voxspan
