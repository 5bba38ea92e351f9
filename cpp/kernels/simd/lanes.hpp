// One number for each of several independent problems, as wide as this instruction set's registers.
//
// Arithmetic and comparisons work lane by lane, and `condition ? a : b` chooses lane by lane.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>

#include "kernels/simd/table.hpp"

namespace voxspan::kernels::VOXSPAN_ISA {

using std::size_t;

constexpr InstructionSet this_instruction_set = InstructionSet::VOXSPAN_ISA;

using Doubles = double __attribute__((vector_size(VOXSPAN_VECTOR_BYTES)));
using Floats = float __attribute__((vector_size(VOXSPAN_VECTOR_BYTES)));

template <class Lanes>
struct LaneTraits;

template <>
struct LaneTraits<Doubles> {
    using Scalar = double;
    using Bits = std::uint64_t __attribute__((vector_size(VOXSPAN_VECTOR_BYTES)));
    static constexpr int mantissa_bits = 52;
    static constexpr std::uint64_t exponent_bias = 1023;
    static constexpr double epsilon = 0x1p-52;
};

template <>
struct LaneTraits<Floats> {
    using Scalar = float;
    using Bits = std::uint32_t __attribute__((vector_size(VOXSPAN_VECTOR_BYTES)));
    static constexpr int mantissa_bits = 23;
    static constexpr std::uint32_t exponent_bias = 127;
    static constexpr float epsilon = 0x1p-23f;
};

template <class Lanes>
using Scalar = typename LaneTraits<Lanes>::Scalar;

/// What a comparison gives: all bits set in the lanes where it holds.
template <class Lanes>
using Mask = decltype(Lanes{} < Lanes{});

template <class Lanes>
constexpr size_t lane_count = sizeof(Lanes) / sizeof(Scalar<Lanes>);

constexpr size_t round_up(size_t count, size_t multiple) { return (count + multiple - 1) / multiple * multiple; }

/// The same value in every lane.
template <class Lanes>
Lanes broadcast(Scalar<Lanes> value) {
    return value - Lanes{};
}

/// Consecutive values from memory, at any alignment.
template <class Lanes>
Lanes load(const Scalar<Lanes>* source) {
    Lanes lanes;
    __builtin_memcpy(&lanes, source, sizeof lanes);
    return lanes;
}

template <class Lanes>
void store(Scalar<Lanes>* destination, Lanes lanes) {
    __builtin_memcpy(destination, &lanes, sizeof lanes);
}

/// Writes lane k to destination[k * stride], for the first `count` lanes.
template <class Lanes>
void scatter(Lanes lanes, size_t count, Scalar<Lanes>* destination, size_t stride) {
    for (size_t lane = 0; lane < lane_count<Lanes>; ++lane) {
        if (lane < count) destination[lane * stride] = lanes[lane];
    }
}

template <class T>
T min(T a, T b) {
    return a < b ? a : b;
}

template <class T>
T max(T a, T b) {
    return a > b ? a : b;
}

template <class Lanes>
Lanes abs(Lanes x) {
    return max(x, -x);
}

// Compilers turn these loops into one instruction, given -fno-math-errno.
inline Doubles sqrt(Doubles x) {
    for (size_t lane = 0; lane < lane_count<Doubles>; ++lane) x[lane] = __builtin_sqrt(x[lane]);
    return x;
}

inline Floats sqrt(Floats x) {
    for (size_t lane = 0; lane < lane_count<Floats>; ++lane) x[lane] = __builtin_sqrtf(x[lane]);
    return x;
}

/// The sum over the lanes, by folding them in half, so that rotating them changes no bit.
inline double sum_lanes(Doubles x) {
    using Two = double __attribute__((vector_size(16)));
    constexpr size_t count = lane_count<Doubles> / 2;
    Two pairs[count];
    for (size_t k = 0; k < count; ++k) pairs[k] = Two{x[2 * k], x[2 * k + 1]};
    for (size_t half = count / 2; half > 0; half /= 2) {
        for (size_t k = 0; k < half; ++k) pairs[k] += pairs[k + half];
    }
    return pairs[0][0] + pairs[0][1];
}

inline float sum_lanes(Floats x) {
    using Four = float __attribute__((vector_size(16)));
    Four sums{};
    for (size_t k = 0; k < lane_count<Floats>; k += 4) sums += Four{x[k], x[k + 1], x[k + 2], x[k + 3]};
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

template <class Lanes>
Scalar<Lanes> min_lanes(Lanes x) {
    Scalar<Lanes> least = x[0];
    for (size_t lane = 1; lane < lane_count<Lanes>; ++lane) least = min<Scalar<Lanes>>(least, x[lane]);
    return least;
}

/// Whether a comparison holds in some lane.
template <class LaneMask>
bool any(LaneMask mask) {
    std::uint64_t words[sizeof mask / 8];
    __builtin_memcpy(words, &mask, sizeof mask);
    std::uint64_t bits = 0;
    for (const std::uint64_t word : words) bits |= word;
    return bits != 0;
}

/// Running sums that start at zero and stay in registers. GCC would clear an array `= {}` in memory.
template <class Lanes, size_t Count>
class Sums {
public:
    Sums() {
        for (size_t k = 0; k < Count; ++k) sums_[k] = Lanes{};
    }
    Lanes& operator[](size_t k) { return sums_[k]; }

private:
    Lanes sums_[Count];
};

/// A size that is known when compiling, so that a loop over it can live in registers.
template <size_t Size>
struct Fixed {
    constexpr operator size_t() const { return Size; }
};

/// work(Fixed<0>) ... work(Fixed<Count - 1>)
template <size_t Count, class Work>
[[gnu::always_inline]] inline void unrolled([[maybe_unused]] const Work& work) {
    if constexpr (Count > 0) {
        unrolled<Count - 1>(work);
        work(Fixed<Count - 1>{});
    }
}

/// Covers [first, count) with calls of work(Fixed<n>, start): blocks of `Size`, then at most one smaller block.
template <size_t Size, class Work>
void in_blocks(size_t count, const Work& work, size_t first = 0) {
    for (; first + Size <= count; first += Size) work(Fixed<Size>{}, first);
    if constexpr (Size > 1) in_blocks<Size - 1>(count, work, first);
}

/// An uninitialised array on the heap.
template <class T>
class Buffer {
public:
    explicit Buffer(size_t size) : entries_(static_cast<T*>(::operator new(size * sizeof(T), alignment))) {}
    ~Buffer() { ::operator delete(entries_, alignment); }
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;

    T* data() const { return entries_; }
    T& operator[](size_t index) const { return entries_[index]; }

private:
    static constexpr std::align_val_t alignment{64};
    T* entries_;
};

/// Stands in for a Buffer of up to `Size` entries where nothing may be allocated.
template <class T, size_t Size>
class StackBuffer {
public:
    explicit StackBuffer(size_t) {}
    T* data() { return entries_; }

private:
    T entries_[Size];
};

/// A view of one square matrix in each lane, stored row after row.
template <class Lanes>
struct LaneMatrix {
    Lanes* entries;
    size_t order;

    Lanes* row(size_t i) const { return entries + i * order; }
    Lanes& operator()(size_t i, size_t j) const { return entries[i * order + j]; }
};

/// a'b. Separate running sums let the multiply-adds overlap.
template <class Lanes>
Lanes dot(const Lanes* a, const Lanes* b, size_t size) {
    Sums<Lanes, 4> sums;
    const size_t whole = size - size % 4;
    for (size_t i = 0; i < whole; i += 4) {
        for (size_t k = 0; k < 4; ++k) sums[k] += a[i + k] * b[i + k];
    }
    for (size_t i = whole; i < size; ++i) sums[0] += a[i] * b[i];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

}  // namespace voxspan::kernels::VOXSPAN_ISA

// Each subject's namespace sees the shared code of its own instruction set.
namespace voxspan::kernels {
using namespace VOXSPAN_ISA;
}
