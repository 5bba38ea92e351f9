#include "kernels/statespace/frames.hpp"

#include "kernels/linalg/lane_factors.hpp"
#include "kernels/statespace/frame_em.hpp"
#include "kernels/statespace/realize.hpp"

namespace voxspan::kernels::statespace::VOXSPAN_ISA {
namespace {

constexpr size_t lanes = lane_count<Doubles>;

/// The frames of a batch that share a vector. Spare lanes repeat the last frame.
struct LaneGroup {
    const FrameBatch& batch;
    size_t first;

    size_t count() const { return min(lanes, batch.count - first); }
    size_t frame(size_t lane) const { return first + min(lane, count() - 1); }

    Matrices samples(size_t padding) const {
        Matrices y(1, batch.length + padding);
        for (size_t lane = 0; lane < lanes; ++lane) {
            for (size_t t = 0; t < batch.length; ++t) y(0, t)[lane] = batch.samples[frame(lane) * batch.length + t];
        }
        return y;
    }

    void read(const LaneModel& model) const {
        const size_t size = parameters_of(batch.order);
        for (size_t lane = 0; lane < lanes; ++lane) {
            for (size_t k = 0; k < size; ++k) model.parameter(k)[lane] = batch.parameters[frame(lane) * size + k];
        }
    }

    void write(const LaneModel& model) const {
        const size_t size = parameters_of(batch.order);
        for (size_t lane = 0; lane < count(); ++lane) {
            for (size_t k = 0; k < size; ++k) batch.parameters[frame(lane) * size + k] = model.parameter(k)[lane];
        }
    }
};

/// Y Y' / columns, for Y(i, t) = y[i + t]. One step down a diagonal drops one product and gains one.
Matrices hankel_gram(const Doubles* y, size_t length, size_t rows) {
    const size_t columns = length - rows + 1;
    const double weight = 1.0 / columns;
    Matrices gram(rows, rows);
    for (size_t lag = 0; lag < rows; ++lag) {
        Doubles sum = dot(y, y + lag, columns);
        for (size_t i = 0; i + lag < rows; ++i) {
            if (i > 0) sum += y[i - 1 + columns] * y[i - 1 + columns + lag] - y[i - 1] * y[i - 1 + lag];
            gram(i, i + lag) = gram(i + lag, i) = sum * weight;
        }
    }
    return gram;
}

void identify(const FrameBatch& batch, size_t block_size, Weighting weighting) {
    const size_t p = batch.order;
    const LaneModel model(p);
    for (LaneGroup group{batch, 0}; group.first < batch.count; group.first += lanes) {
        const Matrices gram = hankel_gram(group.samples(0).data(), batch.length, 2 * block_size);
        const Realization<Matrices> found = Projection<Matrices>(gram, 1, weighting).realize(p);
        copy(model.A.data(), found.system.data(), p * p);
        copy(model.c, found.system.row(p), p);
        for (size_t i = 0; i < p; ++i) model.q[i] = found.noise(i, i);
        model.R = found.noise(p, p);
        group.write(model);
    }
}

template <class Order>
void maximize_group(Order p, const LaneGroup& group, size_t iterations, double* log_likelihoods, bool* accurate,
                    const Poll& poll) {
    const size_t n = group.batch.length;
    const Matrices y = group.samples(FrameMeans<Order>::max_block);
    const LaneModel model(p), next(p);
    group.read(model);
    FrameEm<Order> em(p, y.data(), n);
    Mask<Doubles> sound = Doubles{} == 0;
    Doubles before = broadcast<Doubles>(-1e300);
    for (size_t iteration = 0; iteration <= iterations && any(sound); ++iteration) {
        poll.call(poll.context);
        const Doubles log_likelihood = em.filter(model, sound);
        sound &= log_likelihood >= before - 1e-11 * n;
        before = log_likelihood;
        for (size_t lane = 0; lane < group.count(); ++lane) {
            log_likelihoods[group.frame(lane) * (iterations + 1) + iteration] = log_likelihood[lane];
        }
        if (iteration == iterations) break;
        em.maximize(model, next, sound);
        for (size_t k = 0; k < parameters_of(p); ++k)
            model.parameter(k) = sound ? next.parameter(k) : model.parameter(k);
    }
    group.write(model);
    for (size_t lane = 0; lane < group.count(); ++lane) accurate[group.frame(lane)] = sound[lane] != 0;
}

void maximize(const FrameBatch& batch, size_t iterations, double* log_likelihoods, bool* accurate, const Poll& poll) {
    for (LaneGroup group{batch, 0}; group.first < batch.count; group.first += lanes) {
        const auto run = [&](auto p) { maximize_group(p, group, iterations, log_likelihoods, accurate, poll); };
        // The paper's order gets loops of constant length.
        if (batch.order == 8) {
            run(Fixed<8>{});
        } else {
            run(batch.order);
        }
    }
}

}  // namespace
}  // namespace voxspan::kernels::statespace::VOXSPAN_ISA

namespace voxspan::kernels {

template <>
statespace::FrameFitting compiled<statespace::FrameFitting, this_instruction_set>() {
    using namespace statespace::VOXSPAN_ISA;
    return {identify, maximize};
}

}  // namespace voxspan::kernels
