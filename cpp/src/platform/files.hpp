// Whole files. Failures are thrown as std::filesystem::filesystem_error, with the caller's path.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace voxspan {

/// The file's contents, or their first `limit` bytes.
std::string read_file(const std::filesystem::path& path, std::size_t limit = std::string::npos);

/// Writes a new file beside `path` and renames it, so that a reader or a crash sees either all of the old contents or
/// all of the new. A symbolic link is followed, and an old file's permissions are respected and kept.
void replace_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace voxspan
