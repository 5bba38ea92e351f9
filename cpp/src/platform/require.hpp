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

/// The refusal of a named signal. A caller who knows it by another name, such as a file's, can use the rest alone.
class BadSignal : public std::invalid_argument {
public:
    BadSignal(const std::string& name, const std::string& complaint)
        : std::invalid_argument(name + complaint), name_size_(name.size()) {}

    const char* complaint() const { return what() + name_size_; }

private:
    std::size_t name_size_;
};

template <class... Parts>
void require(bool condition, const Name& name, const Parts&... complaint) {
    if (!condition) throw BadSignal(join(name), join(complaint...));
}

}  // namespace voxspan
