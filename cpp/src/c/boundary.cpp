#include "c/boundary.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <new>
#include <string_view>

#include "signal/checks.hpp"

namespace voxspan::c {
namespace {

voxspan_status report(voxspan_status status, std::string_view message, voxspan_error* error) noexcept {
    if (!error) return status;
    std::size_t size = std::min(message.size(), sizeof error->message - 1);
    // A long message is cut between the characters of UTF-8, whose later bytes are 10xxxxxx.
    while (0 < size && size < message.size() && (message[size] & 0xc0) == 0x80) --size;
    error->message[message.copy(error->message, size)] = '\0';
    return status;
}

}  // namespace

voxspan_status report_exception(voxspan_error* error) noexcept {
    try {
        throw;
    } catch (const std::invalid_argument& failure) {
        return report(VOXSPAN_INVALID_ARGUMENT, failure.what(), error);
    } catch (const std::filesystem::filesystem_error& failure) {
        return report(VOXSPAN_FILE_ERROR, failure.what(), error);
    } catch (const std::bad_alloc&) {
        return report(VOXSPAN_OUT_OF_MEMORY, "out of memory", error);
    } catch (const std::exception& failure) {
        return report(VOXSPAN_INTERNAL_ERROR, failure.what(), error);
    } catch (...) {
        return report(VOXSPAN_INTERNAL_ERROR, "an unknown exception was thrown", error);
    }
}

Span<const float> checked_samples(const float* samples, std::size_t count, const char* name) {
    const Span<const float> x = array_of(samples, count, name);
    const float* bad = std::find_if(x.begin(), x.end(), [](float sample) { return !std::isfinite(sample); });
    if (bad != x.end()) check_samples(widened({bad, 1}), {name}, bad - x.begin());
    return x;
}

}  // namespace voxspan::c

const char* voxspan_version() { return VOXSPAN_VERSION; }
