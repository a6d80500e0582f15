#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace Opm::EclIO {
class EclFile;
}

namespace porograph {

/// The named arrays of a result file, or of one date in it. Errors are InputErrors that name both.
class ResultArrays {
 public:
  explicit ResultArrays(const std::filesystem::path& path);

  /// The parts that start with each array called `name`.
  std::vector<ResultArrays> split_at(const std::string& name) const;
  /// The same arrays with a cache of their own, which goes when they do.
  ResultArrays fresh() const;

  bool has(const std::string& name) const { return find(name) >= 0; }
  /// Numbers of any type, or flags as 0 and 1; there must be at least `least` of them.
  std::vector<double> numbers(const std::string& name, std::size_t least = 0) const;
  /// The same, or `size` times `otherwise` if there is no such array.
  std::vector<double> numbers_or(const std::string& name, std::size_t size, double otherwise) const;
  std::vector<float> floats(const std::string& name, std::size_t least = 0) const;
  std::vector<std::string> words(const std::string& name, std::size_t least) const;

  [[noreturn]] void fail(const std::string& message) const;

 private:
  int find(const std::string& name) const;
  template <class Value>
  std::vector<Value> read(const std::string& name, std::size_t least) const;

  std::filesystem::path path_;
  std::shared_ptr<Opm::EclIO::EclFile> file_;
  std::shared_ptr<const std::vector<int>> types_;
  int begin_ = 0;
  int end_ = 0;
};

}  // namespace porograph
