#include "core/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <vector>

#include "core/error.hpp"

namespace porograph {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view staging_prefix = ".porograph-partial-";

[[noreturn]] void fail_to_write(const fs::path& path, const std::string& cause) {
  throw std::runtime_error(
      fmt::format("cannot write {}: {}. Free some space or choose another place with -o.",
                  path.string(), cause));
}

/// A descriptor that holds the folder's lock, or -1 if another holds it.
int lock_folder(const fs::path& folder, int flags) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0 || flock(descriptor, LOCK_EX | flags) == 0) return descriptor;
  close(descriptor);
  return -1;
}

/// Removes what killed processes left: a live staging folder is locked.
void remove_abandoned(const fs::path& destination) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(destination, ignored)) {
    if (!entry.path().filename().string().starts_with(staging_prefix)) continue;
    if (const int lock = lock_folder(entry.path(), LOCK_NB); lock >= 0) {
      fs::remove_all(entry.path(), ignored);
      close(lock);
    }
  }
}

}  // namespace

std::string read_file(const fs::path& path) {
  std::error_code error;
  const auto size = fs::file_size(path, error);
  std::string bytes(error ? 0 : size, '\0');
  if (error || !std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
    throw InputError(fmt::format("cannot read {}: {}", path.string(),
                                 error ? error.message() : std::strerror(errno)));
  }
  return bytes;
}

void write_file(const fs::path& path, std::string_view bytes) {
  const StagedFolder folder(path.parent_path());
  folder.write(path.filename(), bytes);
  folder.commit();
}

StagedFolder::StagedFolder(fs::path destination)
    : destination_(destination.empty() ? "." : std::move(destination)) {
  std::error_code error;
  fs::create_directories(destination_, error);
  if (error) fail_to_write(destination_, error.message());

  // The destination's lock keeps others from taking the new folder for an abandoned one.
  const int guard = lock_folder(destination_, 0);
  if (guard >= 0) remove_abandoned(destination_);
  std::string name = (destination_ / staging_prefix).string() + "XXXXXX";
  const bool made = mkdtemp(name.data()) != nullptr;
  const int cause = errno;
  if (made) lock_ = lock_folder(name, LOCK_NB);
  if (guard >= 0) close(guard);
  if (!made) fail_to_write(destination_, std::strerror(cause));
  staging_ = name;
}

StagedFolder::~StagedFolder() {
  std::error_code ignored;
  fs::remove_all(staging_, ignored);
  if (lock_ >= 0) close(lock_);
}

void StagedFolder::write(const fs::path& name, std::string_view bytes) const {
  std::ofstream file(staging_ / name, std::ios::binary);
  file.write(bytes.data(), std::ssize(bytes));
  file.close();
  if (!file) fail_to_write(destination_ / name, std::strerror(errno));
}

void StagedFolder::commit(const fs::path& last) const {
  std::vector<fs::path> names;
  for (const auto& entry : fs::directory_iterator(staging_)) {
    const fs::path name = entry.path().filename();
    if (fs::is_directory(destination_ / name)) {
      fail_to_write(destination_ / name, "a folder has that name");
    }
    if (name != last) names.push_back(name);
  }
  std::error_code error;
  if (!last.empty()) {
    names.push_back(last);
    fs::remove(destination_ / last, error);
  }
  for (const fs::path& name : names) {
    fs::rename(staging_ / name, destination_ / name, error);
    if (error) fail_to_write(destination_ / name, error.message());
  }
}

}  // namespace porograph
