#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace porograph {

/// A whole file. Throws InputError, naming the file and the cause, if it cannot be read.
std::string read_file(const std::filesystem::path& path);

/// Writes a whole file, or throws and leaves an earlier one as it was.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Results in the making. Files are written to a hidden folder inside `destination` and take their
/// places only on `commit`, so work that fails or is stopped leaves earlier results whole.
class StagedFolder {
 public:
  explicit StagedFolder(std::filesystem::path destination);
  ~StagedFolder();
  StagedFolder(const StagedFolder&) = delete;
  StagedFolder& operator=(const StagedFolder&) = delete;

  /// Where to write.
  const std::filesystem::path& path() const { return staging_; }
  void write(const std::filesystem::path& name, std::string_view bytes) const;
  /// Moves every file into place. `last` names the file that vouches for the others: the earlier
  /// one goes first and the new one arrives last.
  void commit(const std::filesystem::path& last = {}) const;

 private:
  std::filesystem::path destination_;
  std::filesystem::path staging_;
  int lock_ = -1;
};

}  // namespace porograph
