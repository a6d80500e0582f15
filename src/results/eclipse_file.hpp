#pragma once

#include <filesystem>
#include <fstream>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace porograph {

/// Writes named arrays in ECLIPSE's binary format: big-endian Fortran records. Throws, with the
/// cause, as soon as a write fails.
class EclipseFile {
 public:
  explicit EclipseFile(std::filesystem::path path);

  void write(std::string_view name, std::span<const int> values);
  void write(std::string_view name, std::span<const float> values);
  void write(std::string_view name, std::span<const double> values);
  /// In eight characters each, or in as many as the longest needs.
  void write(std::string_view name, std::span<const std::string> values);
  void write_flags(std::string_view name, const std::vector<bool>& values);
  void write_marker(std::string_view name);
  void close();

 private:
  template <class Number>
  void write_numbers(std::string_view name, std::string_view type, std::span<const Number> values);
  void write_header(std::string_view name, std::size_t count, std::string_view type);
  char* add_record(std::size_t size);
  void flush();
  void check() const;

  std::filesystem::path path_;
  std::ofstream stream_;
  std::vector<char> buffer_;
  std::size_t used_ = 0;
};

}  // namespace porograph
