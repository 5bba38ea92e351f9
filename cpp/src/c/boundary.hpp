// What every function of the C interface does on the way in and out.
#pragma once

#include <cstddef>
#include <type_traits>
#include <vector>

#include "platform/require.hpp"
#include "voxspan/span.hpp"
#include "voxspan/voxspan.h"

namespace voxspan::c {

/// The status of the exception in flight. Its message goes to `error`, unless that is null.
voxspan_status report_exception(voxspan_error* error) noexcept;

/// Runs `work`, and turns what it throws into a status and a message.
template <class Work>
voxspan_status guarded(voxspan_error* error, const Work& work) noexcept {
    try {
        work();
    } catch (...) {
        return report_exception(error);
    }
    if (error) error->message[0] = '\0';
    return VOXSPAN_OK;
}

template <class T>
T* not_null(T* pointer, const char* name) {
    require(pointer != nullptr, name, " is NULL");
    return pointer;
}

/// As guarded, for `work` that returns a new object. It is not run if there is nowhere to put that.
template <class T, class Work>
voxspan_status produce(T** result, const char* name, voxspan_error* error, const Work& work) noexcept {
    return guarded(error, [&] {
        *not_null(result, name) = nullptr;
        *result = work();
    });
}

/// The caller's array. A negative size that was cast to size_t is refused.
template <class T>
Span<const T> array_of(const T* items, std::size_t size, const char* name) {
    require(items != nullptr || size == 0, name, " is NULL, but its size is ", size);
    require(size <= PTRDIFF_MAX / sizeof(double), name, " cannot have a size of ", size);
    return {items, size};
}

/// The caller's audio, all of it finite.
Span<const float> checked_samples(const float* samples, std::size_t count, const char* name = "samples");

inline std::vector<double> widened(Span<const float> samples) { return {samples.begin(), samples.end()}; }

/// The entries of a container for the caller. Rust's slices may not start at NULL, even if they are empty.
template <class Container>
auto* entries_of(const Container& container) {
    static constexpr std::decay_t<decltype(*container.data())> placeholder{};
    return container.size() ? container.data() : &placeholder;
}

}  // namespace voxspan::c
