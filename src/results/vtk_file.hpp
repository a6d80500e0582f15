#pragma once

#include <filesystem>
#include <fstream>
#include <span>
#include <string_view>

#include "results/grid_files.hpp"

namespace porograph {

/// A grid and its cell fields for ParaView, in VTK's binary legacy format and the case's units,
/// with z upwards. A deck's cells are hexahedra; those of any other mesh are points.
class VtkFile {
 public:
  VtkFile(std::filesystem::path path, const Case& model, const GridDescription& description);

  /// `name` has no spaces.
  void add(std::string_view name, std::span<const float> values);
  /// Throws if the file is not whole.
  void close();

 private:
  /// Writes `count` arrays of four-byte numbers, as `group(n)` gives them.
  template <class Group>
  void write(std::size_t count, const Group& group);

  std::filesystem::path path_;
  std::ofstream stream_;
};

}  // namespace porograph
