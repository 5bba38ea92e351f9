#include "platform/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

#ifdef __linux__
#include <sched.h>
#endif

namespace voxspan {
namespace {

constexpr std::chrono::milliseconds poll_interval{10};

/// Unwinds a task whose result is no longer wanted.
struct Abandoned {};

/// The indices that are left to run, and the earliest failure so far.
class WorkQueue {
public:
    explicit WorkQueue(std::size_t count) : end_(count) {}

    /// Runs tasks until none is left. `poll` is called at each of this thread's checkpoints.
    void drain(const Task& task, const std::function<void()>& poll) {
        std::size_t index = 0;
        const Execution inner{1, [&] {
                                  poll();
                                  if (index >= end_) throw Abandoned{};
                              }};
        while ((index = next_++) < end_) {
            try {
                checkpoint(inner);
                task(index, inner);
            } catch (...) {
                fail_at(index);
            }
        }
    }

    /// Records the exception in flight, and gives up `index` and everything after it.
    void fail_at(std::size_t index) {
        const std::lock_guard lock(mutex_);
        if (index >= end_) return;
        end_ = index;
        failure_ = std::current_exception();
    }

    /// Records the exception in flight in place of any other, and gives up everything.
    void cancel() {
        const std::lock_guard lock(mutex_);
        end_ = 0;
        failure_ = std::current_exception();
    }

    void rethrow() const {
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    std::atomic<std::size_t> next_{0};
    std::atomic<std::size_t> end_;
    std::mutex mutex_;
    std::exception_ptr failure_;
};

}  // namespace

std::size_t usable_cores() {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
    return std::max(1u, std::thread::hardware_concurrency());
}

std::size_t threads_for(std::size_t count, const Execution& execution) {
    return count < 2 ? 1 : std::min(count, execution.threads ? execution.threads : usable_cores());
}

void parallel_for(std::size_t count, const Execution& execution, const Task& task) {
    const std::size_t threads = threads_for(count, execution);
    if (threads == 1) {
        for (std::size_t index = 0; index < count; ++index) {
            checkpoint(execution);
            task(index, execution);
        }
        return;
    }

    WorkQueue queue(count);
    const auto poll = [&] {
        try {
            checkpoint(execution);
        } catch (...) {
            queue.cancel();
        }
    };
    std::vector<std::future<void>> workers;
    for (std::size_t k = 1; k < threads; ++k) {
        workers.push_back(std::async(std::launch::async, [&] { queue.drain(task, [] {}); }));
    }
    queue.drain(task, poll);
    for (const auto& worker : workers) {
        while (worker.wait_for(poll_interval) == std::future_status::timeout) poll();
    }
    queue.rethrow();
}

void parallel_for_ordered(std::size_t count, const Execution& execution, const OrderedTask& task) {
    std::mutex mutex;
    std::condition_variable turn_passed;
    std::size_t turn = 0;
    parallel_for(count, execution, [&](std::size_t index, const Execution& inner) {
        const auto follow_up = task(index, inner);
        // If an earlier task fails, this turn never comes and the checkpoint ends the wait.
        for (;; checkpoint(inner)) {
            std::unique_lock lock(mutex);
            if (!turn_passed.wait_for(lock, poll_interval, [&] { return turn == index; })) continue;
            follow_up();
            ++turn;
            break;
        }
        turn_passed.notify_all();
    });
}

}  // namespace voxspan
