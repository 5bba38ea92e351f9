#include "phonetics/networks.hpp"

#include <algorithm>
#include <vector>

#include "platform/dispatch.hpp"

namespace voxspan::phonetics {

MatrixOf<float> run_network(const Network::Model& model, const MatrixOf<float>& inputs) {
    constexpr std::size_t batch = 48;  // steps whose work stays in the cache
    std::size_t lookahead = 0;
    for (std::size_t b = 0; b < model.block_count; ++b) lookahead += model.blocks[b].ahead;
    std::vector<float> past(Network::past_of(model)),
        workspace(std::max(batch, lookahead) * Network::work_rows * model.width);
    MatrixOf<float> late(inputs.rows() + lookahead, model.outputs);
    const auto run = [&](const float* x, std::size_t first, std::size_t steps) {
        dispatch<Network>().run(model, x, steps, past.data(), workspace.data(), late.row(first).data());
    };
    for (std::size_t t = 0; t < inputs.rows(); t += batch)
        run(inputs.row(t).data(), t, std::min(batch, inputs.rows() - t));
    run(MatrixOf<float>(lookahead, inputs.columns()).data(), inputs.rows(), lookahead);
    return {Span<const float>(late).slice(lookahead * model.outputs), model.outputs};
}

void softmax(Span<float> scores) { dispatch<Network>().softmax(scores.data(), scores.size()); }

void take_peaks(Span<float> probabilities, const Scale& scale, std::size_t reach, Span<Peak> peaks) {
    const float spacing = scale.spacing(), lowest = std::log(scale.lowest);
    for (Peak& peak : peaks) {
        const std::size_t top = std::max_element(probabilities.begin(), probabilities.end()) - probabilities.begin();
        float mass = 1e-12f, shift = 0.0f, squares = 0.0f;
        for (std::size_t k = top - std::min(top, reach); k < std::min(top + reach + 1, scale.count); ++k) {
            const float offset = float(k) - float(top);
            mass += probabilities[k];
            shift += probabilities[k] * offset;
            squares += probabilities[k] * offset * offset;
            probabilities[k] = 0.0f;
        }
        shift /= mass;
        peak = {lowest + spacing * (float(top) + shift),
                spacing * spacing * std::max(squares / mass - shift * shift, 0.0f), mass};
    }
}

}  // namespace voxspan::phonetics
