#include "platform/abandonable.hpp"

#include <pthread.h>

#include <chrono>
#include <future>
#include <list>
#include <mutex>

#include "platform/lapack.hpp"
#include "platform/parallel.hpp"

namespace voxspan {
namespace {

bool ends_within(const std::future<void>& work, int milliseconds) {
    return work.wait_for(std::chrono::milliseconds(milliseconds)) == std::future_status::ready;
}

/// Work that nobody waits for. A BLAS takes its threads and memory down at a fork and at exit, so the work must end
/// first. Both kinds of handler run last in, first out, and this is made after the BLAS has registered its own.
class Leftovers {
public:
    static Leftovers& instance() {
        static Leftovers leftovers;
        return leftovers;
    }

    void add(std::future<void> work) {
        const std::lock_guard lock(mutex_);
        running_.remove_if([](const auto& earlier) { return ends_within(earlier, 0); });
        running_.push_back(std::move(work));
    }

private:
    Leftovers() {
        const auto finish = [] {
            instance().mutex_.lock();
            instance().running_.clear();
        };
        const auto resume = [] { instance().mutex_.unlock(); };
        pthread_atfork(finish, resume, resume);
    }

    std::mutex mutex_;
    std::list<std::future<void>> running_;  // each waits for its thread as it is destroyed
};

}  // namespace

void run_abandonably(std::function<void()> work, const Execution& execution) {
    lapack::routines();  // finding them may need Python, which an abandoned thread must not touch
    checkpoint(execution);
    std::future<void> running = std::async(std::launch::async, std::move(work));
    try {
        while (!ends_within(running, 10)) checkpoint(execution);
    } catch (...) {
        Leftovers::instance().add(std::move(running));
        throw;
    }
    running.get();
}

}  // namespace voxspan
