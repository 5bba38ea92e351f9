#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace voxspan {

/// The CRC-32 of zlib and PNG, eight bytes at a time: table k advances a byte past k zero bytes.
inline std::uint32_t checksum(std::string_view bytes) {
    static const auto tables = [] {
        std::array<std::array<std::uint32_t, 256>, 8> result{};
        for (std::uint32_t byte = 0; byte < 256; ++byte) {
            std::uint32_t remainder = byte;
            for (auto& table : result) {
                for (int bit = 0; bit < 8; ++bit) remainder = (remainder >> 1) ^ (remainder & 1 ? 0xedb88320 : 0);
                table[byte] = remainder;
            }
        }
        return result;
    }();
    std::uint32_t crc = ~0u;
    for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
        std::uint64_t word;
        std::memcpy(&word, bytes.data(), 8);
        word ^= crc;
        crc = 0;
        for (int k = 0; k < 8; ++k) crc ^= tables[7 - k][(word >> 8 * k) & 0xff];
    }
    for (const char byte : bytes) crc = (crc >> 8) ^ tables[0][(crc ^ std::uint8_t(byte)) & 0xff];
    return ~crc;
}

}  // namespace voxspan
