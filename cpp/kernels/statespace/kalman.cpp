#include "kernels/statespace/kalman.hpp"

#include "kernels/statespace/filter.hpp"
#include "kernels/statespace/smoother.hpp"

namespace voxspan::kernels::statespace::VOXSPAN_ISA {
namespace {

/// Calls work(tape, width), with a constant width where a row fits a few vectors.
template <class Work>
void with_width(void* opaque, const Work& work) {
    Tape& tape = *static_cast<Tape*>(opaque);
    switch (const size_t width = vectors_for(tape.p)) {
        case 1:
            return work(tape, Fixed<1>{});
        case 2:
            return work(tape, Fixed<2>{});
        case 3:
            return work(tape, Fixed<3>{});
        case 4:
            return work(tape, Fixed<4>{});
        default:
            return work(tape, width);
    }
}

void* create(const ModelView& model, size_t steps) { return new Tape(model, steps); }

void destroy(void* tape) { delete static_cast<Tape*>(tape); }

size_t filter(void* opaque, const double* y, size_t steps, double* mean, double* covariance, double* rounding,
              double* log_likelihood, const Poll& poll) {
    with_width(opaque, [&](Tape& tape, auto width) {
        Filter pass(tape, width, mean);
        pass.run(y, steps, covariance, rounding, poll);
        pass.finish(mean, log_likelihood);
    });
    return static_cast<Tape*>(opaque)->step_count;
}

void refilter(void* opaque, const double* y, double* mean, double* log_likelihood) {
    with_width(opaque, [&](Tape& tape, auto width) {
        Filter pass(tape, width, mean);
        pass.rerun(y);
        pass.finish(mean, log_likelihood);
    });
}

void smooth_means(void* opaque, double* r) {
    with_width(opaque, [&](Tape& tape, auto width) { Smoother(tape, width).smooth_means(r); });
}

void read_means(void* opaque, double* means) {
    const Tape& tape = *static_cast<Tape*>(opaque);
    copy_rows(dense(means, tape.p), tape.states, tape.step_count, tape.p);
}

void read_filtered_covariances(void* opaque, const CovarianceSink& sink) {
    const Tape& tape = *static_cast<Tape*>(opaque);
    for (size_t index = 0; index < tape.gain_count; ++index) {
        const Gains& gains = tape.gains[index];
        mirror(gains.filtered, tape.p);
        sink.take(sink.context, {gains.first, gains.steps, gains.filtered.entries, nullptr, tape.stride});
    }
}

void smooth_covariances(void* opaque, double* N, bool lag_one, const CovarianceSink& sink, const Poll& poll) {
    with_width(opaque,
               [&](Tape& tape, auto width) { Smoother(tape, width).smooth_covariances(N, lag_one, sink, poll); });
}

}  // namespace
}  // namespace voxspan::kernels::statespace::VOXSPAN_ISA

namespace voxspan::kernels {

template <>
statespace::Kalman compiled<statespace::Kalman, this_instruction_set>() {
    using namespace statespace::VOXSPAN_ISA;
    return {create, destroy, filter, refilter, smooth_means, read_means, read_filtered_covariances, smooth_covariances};
}

}  // namespace voxspan::kernels
