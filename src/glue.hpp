// What every binding needs: arrays as views, results as arrays, and calls that release the GIL.
#pragma once

#include <pybind11/native_enum.h>
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "voxspan/execution.hpp"
#include "voxspan/matrix.hpp"

namespace voxspan::glue {

namespace py = pybind11;

using Array = py::array_t<double, py::array::c_style | py::array::forcecast>;

inline Signal view(const Array& array) { return {array.data(), static_cast<std::size_t>(array.size())}; }

inline std::vector<Signal> views(const std::vector<Array>& arrays) {
    std::vector<Signal> signals;
    for (const Array& array : arrays) signals.push_back(view(array));
    return signals;
}

/// An array that takes over the memory of a vector or a matrix.
template <class Container>
Array to_array(Container container, std::vector<std::size_t> shape) {
    auto owned = std::make_unique<Container>(std::move(container));
    const py::capsule owner(owned.get(), [](void* pointer) { delete static_cast<Container*>(pointer); });
    return Array(std::move(shape), owned.release()->data(), owner);
}

inline Array to_array(Matrix matrix) {
    std::vector<std::size_t> shape{matrix.rows(), matrix.columns()};
    return to_array(std::move(matrix), std::move(shape));
}

inline Array from_vector(std::vector<double> values) {
    const std::size_t size = values.size();
    return to_array(std::move(values), {size});
}

/// Returns work(execution), run without the GIL. Ctrl-C ends it with KeyboardInterrupt.
template <class Work>
auto without_gil(std::size_t threads, const Work& work) {
    using Clock = std::chrono::steady_clock;
    const Execution execution{threads, [looked = Clock::now()]() mutable {
                                  if (Clock::now() - looked < std::chrono::milliseconds(50)) return;
                                  const py::gil_scoped_acquire gil;
                                  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
                                  looked = Clock::now();
                              }};
    const py::gil_scoped_release released;
    return work(execution);
}

/// How many forks lie between this process and the one that imported the module.
inline unsigned fork_depth = 0;

/// An object that changes as it is used. Without the GIL, only a lock keeps two Python threads out of it.
template <class Object>
class Locked {
public:
    explicit Locked(Object object) : object_(std::move(object)) {}

    /// Returns step(object, execution), run as by without_gil.
    template <class Step>
    auto use(std::size_t threads, const Step& step) {
        // A fork copies no other thread, so the child's object would stay locked, and half changed, for ever.
        if (callers_ > 0 && callers_depth_ != fork_depth) {
            throw std::runtime_error(
                "another thread was using this stream when the process forked; send the child a pickled copy instead");
        }
        callers_depth_ = fork_depth;
        ++callers_;
        const std::shared_ptr<void> uncount(nullptr, [this](void*) { --callers_; });
        return without_gil(threads, [&](const Execution& execution) {
            // A signal handler runs at a checkpoint, on the thread that holds the lock.
            if (user_ == std::this_thread::get_id()) throw std::runtime_error("the stream is in the middle of a call");
            const std::lock_guard lock(mutex_);
            user_ = std::this_thread::get_id();
            const std::shared_ptr<void> leave(nullptr, [this](void*) { user_ = std::thread::id(); });
            return step(object_, execution);
        });
    }

private:
    Object object_;
    std::mutex mutex_;
    std::atomic<std::thread::id> user_{std::thread::id()};
    unsigned callers_ = 0, callers_depth_ = 0;  // they change only under the GIL, which os.fork holds too
};

/// What step(stream, output, execution) appends.
template <class Object, class Step>
Array output_of(Locked<Object>& self, std::size_t threads, const Step& step) {
    std::vector<double> output;
    self.use(threads, [&](Object& stream, const Execution& run) { step(stream, output, run); });
    return from_vector(std::move(output));
}

/// Pickling for a Locked stream that has to_bytes and from_bytes: `.def(pickled<Spotter>())`.
template <class Object>
auto pickled() {
    return py::pickle(
        [](Locked<Object>& self) {
            return py::bytes(self.use(1, [](auto& stream, auto&) { return stream.to_bytes(); }));
        },
        [](const py::bytes& state) {
            const std::string_view bytes = state;
            return std::make_unique<Locked<Object>>(without_gil(1, [&](auto&) { return Object::from_bytes(bytes); }));
        });
}

/// An enumeration, whose names are those that users pass and are given. Python has no other list of them.
template <class Choice>
void bind_choice(py::module_& module, const char* name, std::initializer_list<std::pair<const char*, Choice>> members) {
    py::native_enum<Choice> choice(module, name, "enum.Enum");
    for (const auto& [member, value] : members) choice.value(member, value);
    choice.finalize();
}

void bind_denoising(py::module_& module);
void bind_experiments(py::module_& module);
void bind_io(py::module_& module);
void bind_phonetics(py::module_& module);
void bind_signal(py::module_& module);
void bind_statespace(py::module_& module);
void bind_subspace(py::module_& module);
void bind_training(py::module_& module);
void bind_words(py::module_& module);

}  // namespace voxspan::glue
