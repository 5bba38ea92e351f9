// Whole files. Failures are thrown as std::filesystem::filesystem_error, with the caller's path.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace voxspan {

/// The file's contents, or their first `limit` bytes.
std::string read_file(const std::filesystem::path& path, std::size_t limit = std::string::npos);

/// A hidden file that takes the place of another once it is complete, so that a reader or a crash sees either all of
/// the old contents or all of the new. A symbolic link is followed, and an old file's permissions are respected and
/// kept, as are its owner and group where the system allows that. A draft that is not committed is deleted.
class Draft {
public:
    /// Only chooses the name, so that a caller can note it before there is anything to clean up.
    explicit Draft(std::filesystem::path path);
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft() { discard(); }

    /// Where the caller writes, between `create` and `commit`.
    const std::filesystem::path& name() const { return name_; }

    void create() const;
    /// Flushes it to the disk, and renames it. Without `replace` it fails if the name is taken, however lately.
    void commit(bool replace = true) const;
    void discard() const noexcept;

private:
    std::filesystem::path path_, target_, name_;
};

/// Writes a whole file through a Draft.
void replace_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace voxspan
