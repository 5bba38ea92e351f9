// What an audio callback relies on, seen through a counting operator new.

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>

#include "support.hpp"
#include "voxspan/voxspan.h"

namespace {

std::atomic<std::size_t> allocations{0};
std::atomic<bool> exhausted{false};

void* allocate(std::size_t size, std::size_t alignment) {
    ++allocations;
    void* memory = nullptr;
    if (exhausted || posix_memalign(&memory, std::max(alignment, alignof(std::max_align_t)), size ? size : 1) != 0) {
        throw std::bad_alloc();
    }
    return memory;
}

}  // namespace

void* operator new(std::size_t size) { return allocate(size, 1); }
void* operator new(std::size_t size, std::align_val_t alignment) { return allocate(size, std::size_t(alignment)); }
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return allocate(size, 1); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { std::free(memory); }

namespace voxspan::testing {
namespace {

/// Two enrolled words, around another word and a change of noise.
Samples conversation(size_t rate) {
    return resample(joined({word("you"), word("air"), noise(4000, 1, 0.002), word("eye"), noise(800, 2, 1e-4)}), 8000,
                    rate);
}

/// Pushes `size` samples in chunks of changing sizes, and checks that just the pushes with events allocate.
template <class Push>
void check_only_events_allocate(size_t size, const Push& push) {
    size_t events = 0;
    for (size_t at = 0, chunk = 1; at < size; at += chunk, chunk = (chunk * 7 + 1) % 3001) {
        const size_t before = allocations;
        const size_t heard = push(at, std::min(chunk, size - at));
        const size_t made = allocations - before;
        CHECK((made > 0) == (heard > 0));
        events += heard;
    }
    CHECK(events == 2);
}

TEST_CASE("Spotter::push allocates nothing but its events") {
    for (const size_t rate : {8000, 44100}) {
        const Samples x = conversation(rate);
        Spotter spotter(vocabulary(), rate);
        check_only_events_allocate(
            x.size(), [&](size_t at, size_t count) { return spotter.push(Signal(x).slice(at, count)).size(); });
        const size_t before = allocations;
        spotter.flush();
        spotter.reset();
        const size_t after = allocations;
        CHECK(after == before);
    }
}

TEST_CASE("voxspan_spotter_push allocates nothing but its events") {
    const Samples x = conversation(16000);
    const std::vector<float> floats(x.begin(), x.end());
    const std::string bytes = vocabulary().to_bytes();
    voxspan_recognizer* recognizer;
    voxspan_spotter* spotter;
    REQUIRE(voxspan_recognizer_from_bytes(bytes.data(), bytes.size(), &recognizer, nullptr) == VOXSPAN_OK);
    REQUIRE(voxspan_spotter_new(recognizer, 16000, &spotter, nullptr) == VOXSPAN_OK);
    check_only_events_allocate(x.size(), [&](size_t at, size_t count) {
        voxspan_matches* events;
        voxspan_spotter_push(spotter, floats.data() + at, count, &events, nullptr);
        const size_t heard = events->count;
        voxspan_matches_free(events);
        return heard;
    });
    voxspan_spotter_free(spotter);
    voxspan_recognizer_free(recognizer);
}

TEST_CASE("running out of memory is a status in C") {
    voxspan_recognizer* recognizer;
    voxspan_error error;
    exhausted = true;
    const voxspan_status status = voxspan_recognizer_new(8000, &recognizer, &error);
    exhausted = false;
    CHECK(status == VOXSPAN_OUT_OF_MEMORY);
    CHECK(std::string(error.message) == "out of memory");
}

}  // namespace
}  // namespace voxspan::testing
