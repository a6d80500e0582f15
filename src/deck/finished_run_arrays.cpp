#include "deck/finished_run_arrays.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <opm/io/eclipse/EclFile.hpp>

#include "core/error.hpp"

namespace porograph {

ResultArrays::ResultArrays(const std::filesystem::path& path) : path_(path) {
  if (!std::filesystem::is_regular_file(path)) {
    fail(
        "no such file. A finished run needs its EGRID, INIT and UNRST files side by side; the "
        "keywords INIT and RPTRST ask the simulator for them");
  }
  auto types = std::make_shared<std::vector<int>>();
  try {
    file_ = std::make_shared<Opm::EclIO::EclFile>(path.string());
    for (const auto& entry : file_->getList()) types->push_back(std::get<1>(entry));
  } catch (const std::exception& error) {
    fail(fmt::format("this is not a whole ECLIPSE result file ({})", error.what()));
  }
  end_ = static_cast<int>(types->size());
  types_ = std::move(types);
}

std::vector<ResultArrays> ResultArrays::split_at(const std::string& name) const {
  std::vector<ResultArrays> parts;
  for (int at = begin_; at < end_; ++at) {
    if (file_->arrayNames()[at] != name) continue;
    if (!parts.empty()) parts.back().end_ = at;
    parts.emplace_back(*this).begin_ = at;
  }
  return parts;
}

ResultArrays ResultArrays::fresh() const {
  ResultArrays copy = *this;
  copy.file_ = std::make_shared<Opm::EclIO::EclFile>(*file_);
  return copy;
}

int ResultArrays::find(const std::string& name) const {
  const auto first = file_->arrayNames().begin();
  const auto at = std::find(first + begin_, first + end_, name) - first;
  return at < end_ ? static_cast<int>(at) : -1;
}

template <class Value>
std::vector<Value> ResultArrays::read(const std::string& name, std::size_t least) const {
  const int at = find(name);
  if (at < 0) fail(fmt::format("there is no {} array", name));
  std::vector<Value> values;
  const auto take = [&](const auto& stored) { values.assign(stored.begin(), stored.end()); };
  try {
    if constexpr (std::is_same_v<Value, std::string>) {
      take(file_->get<std::string>(at));
    } else if ((*types_)[at] == Opm::EclIO::INTE) {
      take(file_->get<int>(at));
    } else if ((*types_)[at] == Opm::EclIO::REAL) {
      take(file_->get<float>(at));
    } else if ((*types_)[at] == Opm::EclIO::LOGI) {
      take(file_->get<bool>(at));
    } else {
      take(file_->get<double>(at));
    }
  } catch (const std::exception& error) {
    fail(fmt::format("{} cannot be read; the file may be cut short ({})", name, error.what()));
  }
  if (values.size() < least) {
    fail(fmt::format("{} has {} values; expected {}. Are all three files from one run?", name,
                     values.size(), least));
  }
  return values;
}

std::vector<double> ResultArrays::numbers(const std::string& name, std::size_t least) const {
  std::vector<double> values = read<double>(name, least);
  if (std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) return values;
  fail(fmt::format("{} has a value that is not finite", name));
}

std::vector<double> ResultArrays::numbers_or(const std::string& name, std::size_t size,
                                             double otherwise) const {
  return has(name) ? numbers(name, size) : std::vector<double>(size, otherwise);
}

std::vector<float> ResultArrays::floats(const std::string& name, std::size_t least) const {
  return read<float>(name, least);
}

std::vector<std::string> ResultArrays::words(const std::string& name, std::size_t least) const {
  return read<std::string>(name, least);
}

void ResultArrays::fail(const std::string& message) const {
  throw InputError(fmt::format("{}: {}", path_.string(), message));
}

}  // namespace porograph
