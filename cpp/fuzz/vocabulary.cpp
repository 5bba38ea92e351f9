// A .vox file of any fields and with a right checksum is refused, or else gives a recognizer that works.

#include "input.hpp"
#include "voxspan/spotter.hpp"
#include "words/vox_format.hpp"

namespace voxspan::fuzzing {
namespace {

std::optional<Label> label(Input& input) {
    if (input.rarely()) return input.ConsumeRandomLengthString(8);
    return input.PickValueInArray<std::optional<Label>>({"a", "b", 7, std::nullopt});
}

std::string file(Input& input) {
    std::vector<Take> takes(input.rarely() ? 0 : 1 + input.up_to(3));
    std::vector<const Take*> pointers;
    Sensitivities sensitivities;
    sensitivities.overall = input.setting(1, 0);
    for (Take& take : takes) {
        take = {label(input), 0, input.sound()};
        if (input.rarely()) take.exponent = input.ConsumeBool() ? input.any<int>() : int(input.up_to(1500)) - 1100;
        if (take.label && input.rarely()) sensitivities.by_word[*take.label] = input.setting(0, 1);
        pointers.push_back(&take);
    }
    const std::string bytes = encode_vocabulary(input.rate(), pointers, sensitivities);
    return input.damaged(bytes, input.ConsumeBool() ? input.up_to(3) : 0);
}

void use(const Recognizer& recognizer, Input& input) {
    const Execution alone{1, {}};
    const std::string bytes = recognizer.to_bytes();
    const Recognizer reloaded = Recognizer::from_bytes(bytes, alone);
    EXPECT(reloaded.to_bytes() == bytes);
    const auto labels = recognizer.labels();
    if (std::count(labels.begin(), labels.end(), std::nullopt) == std::ptrdiff_t(labels.size())) return;

    std::vector<double> x(recognizer.sample_rate() / 19);
    for (const float sample : input.sound()) x.push_back(std::isfinite(sample) ? sample : 0);
    if (input.ConsumeBool()) {
        const Match match = recognizer.recognize(x, alone);
        check_match(match);
        EXPECT(reloaded.recognize(x, alone).confidence == match.confidence);
    } else {
        Spotter spotter(recognizer);
        for (const Match& event : spotter.push(x)) check_match(event);
        for (const Match& event : spotter.flush()) check_match(event);
    }
    if (input.rarely()) recognizer.advice(alone);
    if (input.rarely()) Recognizer::from_bytes(recognizer.resampled(12000, alone).to_bytes(), alone);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    Input input(data, size);
    std::optional<Recognizer> recognizer;
    try {
        recognizer = Recognizer::from_bytes(file(input), {1, {}});
    } catch (const std::invalid_argument&) {
        return 0;
    }
    use(*recognizer, input);
    return 0;
}

}  // namespace voxspan::fuzzing
