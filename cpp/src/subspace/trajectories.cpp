#include "voxspan/trajectories.hpp"

#include <algorithm>

#include "platform/parallel.hpp"
#include "signal/checks.hpp"
#include "subspace/decomposition.hpp"
#include "subspace/framing.hpp"
#include "subspace/linker.hpp"

namespace voxspan {
namespace {

void check_energy(double energy) {
    require(0.0 < energy && energy <= 1.0, "energy must be above 0 and at most 1, not ", energy);
}

/// Eq. 10 from the weak end, where small energies are not lost in rounding: drop the weakest trajectories for as long
/// as all that is dropped, `discarded` included, stays within the share 1 - energy of the total.
std::vector<Trajectory> minimal_set(std::vector<Trajectory> family, double energy, double discarded) {
    std::stable_sort(family.begin(), family.end(), [](const auto& a, const auto& b) { return a.energy > b.energy; });
    double total = discarded;
    for (const Trajectory& trajectory : family) total += trajectory.energy;
    const std::size_t fewest = total > 0.0 ? 1 : 0;
    while (family.size() > fewest && discarded + family.back().energy <= (1.0 - energy) * total) {
        discarded += family.back().energy;
        family.pop_back();
    }
    return family;
}

}  // namespace

std::vector<Trajectory> link_trajectories(const SubspaceFrames& frames, Degrees max_angle) {
    const std::size_t m = frames.values.columns();
    require(m > 0 && frames.vectors.rows() == frames.values.size() && frames.vectors.columns() == m,
            "frames must hold values (T, m) and vectors (T * m, m)");
    Linker linker(m, max_angle, 0.0);
    linker.add(frames);
    return linker.finish();
}

std::vector<Trajectory> select_trajectories(std::vector<Trajectory> family, double energy) {
    check_energy(energy);
    return minimal_set(std::move(family), energy, 0.0);
}

std::vector<Trajectory> trajectories(Signal x, const TrajectoryOptions& options, const Execution& execution) {
    const SubspaceOptions& subspace = options.subspace;
    check_options(subspace);
    check_energy(options.energy);
    check_signal(x, {"x"}, subspace.frame_length);
    const std::size_t m = subspace.dimension;
    const std::size_t count = count_frames(x.size(), subspace);

    // There are at most T m trajectories. Those below this energy cannot together exceed what selection drops.
    const double negligible = (1.0 - options.energy) * total_energy(x, subspace, execution) / double(count * m);
    Linker linker(m, options.max_angle, negligible);

    // Blocks are decomposed side by side, then take turns at the linker while they are still in the cache.
    const std::size_t step = frames_per_task(subspace);
    parallel_for_ordered(pieces(count, step), execution, [&](std::size_t block, const Execution& inner) {
        SubspaceFrames frames = allocate_frames(std::min(step, count - block * step), m);
        decompose(x, block * step, subspace, inner, frames);
        return [&linker, decomposed = std::move(frames)] { linker.add(decomposed); };
    });
    std::vector<Trajectory> family = linker.finish();
    return minimal_set(std::move(family), options.energy, linker.discarded_energy());
}

}  // namespace voxspan
