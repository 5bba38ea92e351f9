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

void check_written(bool succeeded, const fs::path& path) { check(succeeded, "cannot write", path); }

/// Where a path leads, even by a link to a file that does not exist yet.
fs::path final_target(const fs::path& path) {
    fs::path target = fs::weakly_canonical(fs::absolute(path));
    for (int links = 0; fs::is_symlink(target); ++links) {
        errno = ELOOP;
        check_written(links < 40, path);
        target = fs::weakly_canonical(target.parent_path() / fs::read_symlink(target));
    }
    return target;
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

Draft::Draft(fs::path path) : path_(std::move(path)), target_(final_target(path_)) {
    std::random_device random;
    name_ = target_.parent_path() / (".voxspan-" + std::to_string(random()) + std::to_string(random()) + ".tmp");
}

void Draft::create() const {
    struct stat old{};
    const bool existed = ::stat(target_.c_str(), &old) == 0;
    if (existed) {
        errno = S_ISDIR(old.st_mode) ? EISDIR : EINVAL;  // renaming over a device would replace the device
        check_written(S_ISREG(old.st_mode) && ::access(target_.c_str(), W_OK) == 0, path_);
    }
    const File file(std::fopen(name_.c_str(), "wbx"));
    check_written(file != nullptr, path_);
    // Some file systems keep no permissions, and refuse to set them; that must not stop the save.
    if (existed) ::fchmod(::fileno(file.get()), (old.st_mode & 0777) | S_IRUSR | S_IWUSR);
}

void Draft::commit(bool replace) const {
    const File file(std::fopen(name_.c_str(), "r+b"));
    check_written(file != nullptr, path_);
    const int descriptor = ::fileno(file.get());
    if (struct stat old{}; ::stat(target_.c_str(), &old) == 0) {
        // Only root may give a file away, but anyone may give it a group of their own.
        [[maybe_unused]] const bool kept =
            ::fchown(descriptor, old.st_uid, old.st_gid) == 0 || ::fchown(descriptor, uid_t(-1), old.st_gid) == 0;
        ::fchmod(descriptor, old.st_mode & 0777);
    }
    check_written(::fsync(descriptor) == 0, path_);
    // A link is made only under a free name. Some file systems have none, and there a look must do.
    if (!replace && ::link(name_.c_str(), target_.c_str()) == 0) return discard();
    errno = EEXIST;
    check_written(replace || ::access(target_.c_str(), F_OK) != 0, path_);
    check_written(std::rename(name_.c_str(), target_.c_str()) == 0, path_);
}

void Draft::discard() const noexcept { std::remove(name_.c_str()); }

void replace_file(const fs::path& path, std::string_view contents) {
    const Draft draft(path);
    draft.create();
    const File file(std::fopen(draft.name().c_str(), "wb"));
    check_written(file && std::fwrite(contents.data(), 1, contents.size(), file.get()) == contents.size() &&
                      std::fflush(file.get()) == 0,
                  path);
    draft.commit();
}

}  // namespace voxspan
