#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/monitor.hpp"

namespace porograph::cli {

/// One argument, bound to where its value goes. A name without dashes is positional, a `bool` is a
/// flag, and the value at the start is shown as the default.
struct Argument {
  std::string names;
  std::variant<bool*, int*, std::uint64_t*, double*, std::optional<double>*, std::string*,
               std::filesystem::path*, std::vector<int>*, std::vector<double>*,
               std::vector<std::string>*, std::vector<std::filesystem::path>*>
      value;
  std::string help;
  bool required = false;
};

/// A subcommand. `main` gives each `--threads`, and turns exceptions into exit statuses.
struct Command {
  std::string name;
  std::string help;
  std::vector<Argument> arguments;
  /// Returns the exit status. Owns what the arguments point to.
  std::function<int(const Monitor&)> run;
};

/// A file adds its subcommand by defining one of these.
struct Registration {
  explicit Registration(Command (*describe)()) noexcept { all().push_back(describe); }
  static std::vector<Command (*)()>& all();
};

}  // namespace porograph::cli
