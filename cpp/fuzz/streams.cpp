// A stream's state, changed anywhere but with a right checksum, is refused or else is safe to go on from.

#include "input.hpp"
#include "voxspan/voxspan.hpp"

namespace voxspan::fuzzing {
namespace {

template <class Stream>
void hear(Stream& stream, Input& input, bool last) {
    const std::vector<float> sound = input.sound();
    std::vector<double> x(sound.begin(), sound.end()), y;
    if constexpr (std::is_same_v<Stream, Denoiser>) {
        stream.push(x, y, {1, {}});
        if (last) stream.flush(y);
    } else {
        stream.push(x, {1, {}});
        if (last) stream.flush();
    }
}

template <class Stream>
void restore(Stream stream, Input& input) {
    hear(stream, input, false);
    Stream restored = Stream::from_bytes(input.damaged(stream.to_bytes(), 1 + input.up_to(2)));
    hear(restored, input, true);
}

Recognizer one_word() {
    std::vector<double> x(1600);
    for (std::size_t t = 400; t < 1200; ++t) x[t] = std::sin(5e-4 * t * t);
    Recognizer recognizer(8000);
    recognizer.add(x, "chirp");
    return recognizer;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const Recognizer words = one_word();
    Input input(data, size);
    const std::size_t kind = input.up_to(3), rate = input.ConsumeBool() ? 16000 : 8000;
    try {
        if (kind == 0) restore(Spotter(words, rate), input);
        if (kind == 1) restore(FormantStream(rate), input);
        if (kind == 2) restore(Denoiser(rate), input);
        if (kind == 3) restore(SubspaceStream({16, 100, 4}), input);
    } catch (const std::invalid_argument&) {
    }
    return 0;
}

}  // namespace voxspan::fuzzing
