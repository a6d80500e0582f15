#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct zip;

namespace porograph::audit {

/// A file from numpy.savez or numpy.savez_compressed. Every fault is an InputError that names it.
class NpzFile {
 public:
  using Shape = std::vector<std::int64_t>;

  explicit NpzFile(const std::filesystem::path& path);

  const std::vector<std::string>& names() const { return names_; }
  bool has(std::string_view name) const;

  /// An array of 32-bit or 64-bit floats or integers, with its last index running fastest. Nothing
  /// is unpacked unless its shape is one of `accepted`, which `meaning` explains to the user.
  std::vector<double> read(const std::string& name, const std::vector<Shape>& accepted,
                           std::string_view meaning) const;

  /// Throws InputError with the file's name before `problem`.
  [[noreturn]] void refuse(std::string_view problem) const;

 private:
  std::string origin_;
  std::shared_ptr<zip> archive_;
  std::vector<std::string> names_;
};

}  // namespace porograph::audit
