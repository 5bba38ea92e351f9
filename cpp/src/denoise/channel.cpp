#include "denoise/channel.hpp"

#include <algorithm>
#include <memory>

#include "platform/dispatch.hpp"
#include "platform/parallel.hpp"

namespace voxspan::denoising {
namespace {

/// Frames for one task. With their context they fill whole vectors, and their tables fit the second-level cache.
constexpr std::size_t piece = 48;
constexpr std::size_t context_rows = 2 * Denoising::context;

/// Memory that a kernel fills and a follow-up reads.
template <class T>
std::shared_ptr<T[]> uninitialised(std::size_t size) {
    return std::shared_ptr<T[]>(new T[size]);
}

}  // namespace

Channel::Channel(const Layout& layout, NoiseTracker tracker)
    : held_(lag * layout.hop()),
      tracker_(std::move(tracker)),
      input_(held_),
      centred_(held_),
      overlap_(layout.length() - layout.hop()),
      whitened_(context_rows * layout.transform().row) {}

void Channel::append(const double* x, std::size_t count, std::size_t stride) {
    const std::size_t before = input_.size();
    input_.resize(before + count);
    for (std::size_t i = 0; i < count; ++i) input_[before + i] = x[i * stride];
}

Signal Channel::advance(const Layout& layout, std::size_t hops, std::size_t heard, float strength,
                        const Execution& execution) {
    centre(layout.hop(), hops, heard);
    whiten(layout, hops, heard, execution);
    subtract_noise(layout, hops, strength, execution);
    input_.erase(input_.begin(), input_.begin() + hops * layout.hop());
    centred_.erase(centred_.begin(), centred_.begin() + hops * layout.hop());
    whitened_.erase(whitened_.begin(), whitened_.begin() + hops * layout.transform().row);
    return Signal(finished_).slice(0, hops * layout.hop());
}

void Channel::visit(Archive& archive) {
    const std::size_t overlap = overlap_.size(), whitened = whitened_.size();
    archive(offset_, tracker_, input_, centred_, overlap_, whitened_);
    archive.expect(input_.size() >= held_ && centred_.size() == held_ && overlap_.size() == overlap && whitened_.size() == whitened);
}

void Channel::centre(std::size_t hop, std::size_t hops, std::size_t heard) {
    centred_.resize(held_ + hops * hop);
    const Signal fresh = Signal(input_).slice(held_, std::min(hops * hop, heard));
    for (std::size_t first = 0; first < fresh.size(); first += hop)
        offset_.subtract(fresh.slice(first, hop), &centred_[held_ + first]);
}

/// The tracker must see the frames in order; meanwhile other threads transform the next ones.
void Channel::whiten(const Layout& layout, std::size_t hops, std::size_t heard, const Execution& execution) {
    const Denoising::Transform transform = layout.transform();
    const std::size_t row = transform.row, newest = lag + 1 - Denoising::hops_a_frame;
    whitened_.resize((context_rows + hops) * row);
    parallel_for_ordered(pieces(hops, piece), execution, [&](std::size_t index, const Execution&) {
        const std::size_t first = index * piece, count = std::min(piece, hops - first);
        const auto powers = uninitialised<double>(count * row);
        std::array<float, piece> voicing{};
        dispatch<Denoising>().analyse(layout.frames(centred_, newest + first, count), transform, powers.get(),
                                      voicing.data());
        return [&layout, this, row, heard, first, count, powers, voicing] {
            for (std::size_t t = 0; t < count; ++t) {
                tracker_.push(layout, &powers[t * row], voicing[t], (first + t) * layout.hop() <= heard,
                              &whitened_[(context_rows + first + t) * row]);
            }
        };
    });
}

/// Frames are added in order, so that neither chunks nor threads change the rounding.
void Channel::subtract_noise(const Layout& layout, std::size_t hops, float strength, const Execution& execution) {
    const Denoising::Transform transform = layout.transform();
    const std::size_t hop = layout.hop(), length = layout.length();
    finished_.resize(std::max(finished_.size(), hops * hop));
    parallel_for_ordered(pieces(hops, piece), execution, [&](std::size_t index, const Execution&) {
        const std::size_t first = index * piece, count = std::min(piece, hops - first);
        const auto removed = uninitialised<double>(count * length);
        dispatch<Denoising>().separate(layout.frames(centred_, first, count), &whitened_[first * transform.row],
                                       transform, strength, removed.get());
        return [this, hop, length, first, count, removed] {
            const double* earlier = overlap_.data();
            for (std::size_t t = 0; t < count; ++t) {
                double* frame = &removed[t * length];
                for (std::size_t i = 0; i < length - hop; ++i) frame[i] += earlier[i];
                const std::size_t start = (first + t) * hop;
                for (std::size_t i = 0; i < hop; ++i) finished_[start + i] = input_[start + i] - frame[i];
                earlier = frame + hop;
            }
            std::copy_n(earlier, length - hop, overlap_.begin());
        };
    });
}

}  // namespace voxspan::denoising
