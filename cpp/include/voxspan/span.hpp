#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

namespace voxspan {

/// A view of consecutive elements that someone else owns, as C++20's std::span.
template <class T>
class Span {
public:
    Span() = default;
    Span(T* data, std::size_t size) : data_(data), size_(size) {}

    /// Views any container with data() and size(). Another view of the same type is copied, which is trivial.
    template <class Container, class = std::enable_if_t<!std::is_same_v<std::decay_t<Container>, Span>>,
              class = std::enable_if_t<std::is_convertible_v<decltype(std::declval<Container&>().data()), T*>>>
    Span(Container&& container) : data_(container.data()), size_(container.size()) {}

    T* data() const { return data_; }
    std::size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    T* begin() const { return data_; }
    T* end() const { return data_ + size_; }
    T& operator[](std::size_t index) const { return data_[index]; }

    /// Up to `count` elements from `offset` on; fewer, or none, where the view ends.
    Span slice(std::size_t offset, std::size_t count = std::size_t(-1)) const {
        if (offset >= size_) return {};
        return {data_ + offset, count < size_ - offset ? count : size_ - offset};
    }

private:
    T* data_ = nullptr;
    std::size_t size_ = 0;
};

/// One channel of audio. Samples must be finite and at most 1e100 in magnitude.
using Signal = Span<const double>;

}  // namespace voxspan
