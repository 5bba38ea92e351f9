#include "platform/files.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>

namespace voxspan {
namespace {

namespace fs = std::filesystem;

struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

void check(bool succeeded, const char* action, const fs::path& path) {
    const std::error_code error(errno, std::generic_category());
    if (!succeeded) throw fs::filesystem_error(action, path, error);
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t limit) {
    const File file(std::fopen(path.c_str(), "rb"));
    check(file != nullptr, "cannot read", path);
    std::string contents(std::min<std::uintmax_t>(fs::file_size(path), limit), '\0');
    contents.resize(std::fread(contents.data(), 1, contents.size(), file.get()));
    check(!std::ferror(file.get()), "cannot read", path);
    return contents;
}

void replace_file(const fs::path& path, std::string_view contents) {
    const auto must = [&](bool succeeded) { check(succeeded, "cannot write", path); };
    const fs::path target = fs::weakly_canonical(path);
    struct stat old{};
    const bool existed = ::stat(target.c_str(), &old) == 0;
    if (existed) {
        errno = S_ISDIR(old.st_mode) ? EISDIR : EINVAL;  // renaming over a device would replace the device
        must(S_ISREG(old.st_mode) && ::access(target.c_str(), W_OK) == 0);
    }

    const fs::path draft = target.parent_path() / (".voxspan-" + std::to_string(std::random_device{}()) + ".tmp");
    const File file(std::fopen(draft.c_str(), "wbx"));
    must(file != nullptr);
    try {
        // Some file systems keep no permissions, and refuse to set them; that must not stop the save.
        if (existed) ::fchmod(::fileno(file.get()), old.st_mode & 0777);
        must(std::fwrite(contents.data(), 1, contents.size(), file.get()) == contents.size());
        must(std::fflush(file.get()) == 0 && ::fsync(::fileno(file.get())) == 0);
        must(std::rename(draft.c_str(), target.c_str()) == 0);
    } catch (...) {
        std::remove(draft.c_str());
        throw;
    }
}

}  // namespace voxspan
