// A stream's state as bytes, so that a copy can go on where it stands, in this process or another.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "platform/checksum.hpp"
#include "platform/require.hpp"

namespace voxspan {

/// Writes fields, or reads them back, so that one list serves for both. A class gives its list as
///
///     void visit(Archive& archive) {
///         archive(samples_, phase_, resampler_);
///         archive.expect(phase_ < period_);
///     }
///
/// and names only what changes from call to call. Its constructor makes the rest again, from settings that come first.
/// A field is a number, an enumeration, a class with `visit`, or an optional, array or tuple of fields; or a string or
/// vector of numbers, which is read into the memory that it has.
///
/// The bytes are a layout's name, the fields and a checksum. The name has a number, as in "Spotter 1": raise it when
/// the fields or their meaning change.
class Archive {
public:
    template <class... Fields>
    static std::string write(std::string_view layout, const Fields&... fields) {
        Archive archive(layout);
        archive(const_cast<Fields&>(fields)...);  // writing changes none of them
        std::uint32_t sum = checksum(archive.written_);
        archive(sum);
        return std::move(archive.written_);
    }

    /// Starts to read.
    /// @throws std::invalid_argument if the bytes have another layout, or are damaged
    Archive(std::string_view layout, std::string_view bytes) : Archive(layout) {
        require(bytes.substr(0, written_.size()) == written_, "the state is not of the kind ", layout,
                ": it comes from another class or another version of voxspan, or is damaged");
        std::uint32_t sum = 0;
        const std::string_view body = bytes.substr(0, bytes.size() - sizeof sum);
        unread_ = bytes.substr(body.size());
        transfer(sum);
        expect(body.size() >= written_.size() && sum == checksum(body));
        unread_ = body.substr(written_.size());
    }

    template <class... Fields>
    void operator()(Fields&&... fields) {
        (transfer(fields), ...);
    }

    /// Reads the last fields.
    template <class... Fields>
    void finish(Fields&... fields) {
        (*this)(fields...);
        expect(unread_->empty());
    }

    /// Refuses to read a state that no stream can be in. State here whatever an index or a loop relies on.
    void expect(bool condition) const { require(condition || !unread_, "the stream's state is damaged"); }

private:
    explicit Archive(std::string_view layout) : written_(join("voxspan ", layout, '\n')) {}

    void copy(void* data, std::size_t size) {
        if (!unread_) {
            written_.append(static_cast<const char*>(data), size);
            return;
        }
        expect(size <= unread_->size());
        std::copy_n(unread_->data(), size, static_cast<char*>(data));
        unread_->remove_prefix(size);
    }

    template <class Field>
    void transfer(Field& field) {
        if constexpr (std::is_class_v<Field>) {
            field.visit(*this);
        } else {
            static_assert(std::is_arithmetic_v<Field> || std::is_enum_v<Field>);
            copy(&field, sizeof field);
        }
    }

    void transfer(bool& flag) {
        std::uint8_t byte = flag;
        transfer(byte);
        if (unread_) flag = byte;
    }

    template <class Field>
    void transfer(std::optional<Field>& field) {
        bool present = field.has_value();
        transfer(present);
        if (unread_) field = present ? std::optional(Field{}) : std::nullopt;
        if (present) transfer(*field);
    }

    template <class Field, std::size_t size>
    void transfer(std::array<Field, size>& fields) {
        for (Field& field : fields) transfer(field);
    }

    template <class... Fields>
    void transfer(std::tuple<Fields...>& fields) {
        std::apply(*this, fields);
    }

    void transfer(std::string& text) { transfer_numbers(text); }

    template <class Number>
    void transfer(std::vector<Number>& numbers) {
        static_assert(std::is_arithmetic_v<Number>);
        transfer_numbers(numbers);
    }

    template <class Sequence>
    void transfer_numbers(Sequence& numbers) {
        std::size_t count = numbers.size();
        transfer(count);
        if (unread_) {
            expect(count <= unread_->size() / sizeof numbers[0]);
            numbers.resize(count);
        }
        copy(numbers.data(), count * sizeof numbers[0]);
    }

    std::string written_;
    std::optional<std::string_view> unread_;  // nothing while writing
};

}  // namespace voxspan
