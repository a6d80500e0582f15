#include "deck/result_arrays.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <opm/io/eclipse/EclFile.hpp>
#include <opm/output/eclipse/VectorItems/intehead.hpp>

#include "core/error.hpp"

namespace porograph {

namespace items = Opm::RestartIO::Helpers::VectorItems;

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
    fail(fmt::format("{} has {} values; expected {}. Are the files from one run?", name,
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

std::vector<std::string> ResultArrays::names(const std::string& name, double count,
                                             double width) const {
  const auto step = static_cast<std::size_t>(std::max(width, 1.0));
  const std::size_t size = static_cast<std::size_t>(std::max(count, 0.0)) * step;
  const std::vector<std::string> all = words(name, size);
  std::vector<std::string> first;
  for (std::size_t at = 0; at < size; at += step) first.push_back(all[at]);
  return first;
}

std::vector<double> ResultArrays::header() const {
  return numbers("INTEHEAD", items::IPROG + 1);
}

UnitSystem ResultArrays::units() const {
  const std::vector<double> values = header();
  if (values[items::IPROG] == 300.0 || values[items::IPROG] == 500.0)
    fail("the run is compositional or thermal; only black-oil runs are read");
  if (values[items::UNIT] == 1.0) return metric_units;
  if (values[items::UNIT] == 2.0) return field_units;
  fail("the run is in LAB or PVT-M units; only METRIC and FIELD are read");
}

std::chrono::sys_seconds ResultArrays::date() const {
  using namespace std::chrono;
  constexpr std::size_t hour_item = 206, minute_item = 207, microsecond_item = 410;
  const std::vector<double> values = header();
  const auto item = [&](std::size_t n) {
    return n < values.size() ? static_cast<int>(values[n]) : 0;
  };
  return sys_days(year(item(items::YEAR)) / item(items::MONTH) / item(items::DAY)) +
         hours(item(hour_item)) + minutes(item(minute_item)) +
         seconds(item(microsecond_item) / 1'000'000);
}

void ResultArrays::fail(const std::string& message) const {
  throw InputError(fmt::format("{}: {}", path_.string(), message));
}

}  // namespace porograph
