#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "model/unit_system.hpp"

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

  /// The first of the `width` words of each of `count` wells or groups.
  std::vector<std::string> names(const std::string& name, double count, double width) const;

  /// INTEHEAD, and two things that it says.
  std::vector<double> header() const;
  UnitSystem units() const;
  std::chrono::sys_seconds date() const;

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

/// One of the arrays that hold a fixed number of values for each well, group or completion.
class Records {
 public:
  Records(const ResultArrays& date, const char* name, double count, double width, int last_item)
      : width_(static_cast<std::size_t>(std::max(width, last_item + 1.0))),
        values_(date.numbers(name, static_cast<std::size_t>(count) * width_)) {}

  std::span<const double> row(std::size_t record) const {
    return std::span(values_).subspan(record * width_, width_);
  }
  double operator()(std::size_t record, std::size_t item) const { return row(record)[item]; }

 private:
  std::size_t width_;
  std::vector<double> values_;
};

}  // namespace porograph
