#include <fmt/core.h>
#include <malloc.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <type_traits>

#include "command.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/version.hpp"
#include "terminal.hpp"

namespace porograph::cli {

std::vector<Command (*)()>& Registration::all() {
  static std::vector<Command (*)()> commands;
  return commands;
}

namespace {

constexpr int failure = 1;
constexpr int bad_input = 2;

template <class Value>
CLI::Option* bind(CLI::App& app, const Argument& argument, Value& value) {
  using Path = std::filesystem::path;
  if constexpr (std::is_same_v<Value, bool>) {
    return app.add_flag(argument.names, value, argument.help);
  } else if constexpr (std::is_same_v<Value, Path>) {
    return app.add_option(argument.names, value, argument.help)->type_name("PATH");
  } else if constexpr (std::is_same_v<Value, std::optional<double>> ||
                       std::is_same_v<Value, std::vector<Path>>) {
    return app.add_option(argument.names, value, argument.help);
  } else {
    CLI::Option* option = app.add_option(argument.names, value, argument.help);
    if constexpr (std::is_same_v<Value, std::vector<int>> ||
                  std::is_same_v<Value, std::vector<double>>) {
      option->delimiter(',');
    }
    return argument.required ? option : option->capture_default_str();
  }
}

int parse_and_run(int count, char** words) {
  CLI::App app("Porograph: waterflood forecasts with a proven bound on every pressure step.",
               "porograph");
  app.set_version_flag("--version", fmt::format("porograph {}", version()));
  app.require_subcommand(1);

  std::vector<Command> commands;
  for (const auto describe : Registration::all()) commands.push_back(describe());
  std::ranges::sort(commands, {}, &Command::name);
  int threads = 0;
  for (const Command& command : commands) {
    CLI::App& subcommand = *app.add_subcommand(command.name, command.help);
    for (const Argument& argument : command.arguments) {
      std::visit(
          [&](auto* value) { bind(subcommand, argument, *value)->required(argument.required); },
          argument.value);
    }
    subcommand.add_option("--threads", threads, "Threads to use; by default every core");
  }
  try {
    app.parse(count, words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : bad_input;
  }

  const auto chosen =
      std::ranges::find(commands, app.get_subcommands()[0]->get_name(), &Command::name);
  int status = 0;
  with_threads(threads, [&] { status = chosen->run(terminal_monitor()); });
  return status;
}

int fail(int status, const char* message) {
  clear_progress();
  std::fprintf(stderr, "error: %s\n", message);
  return status;
}

}  // namespace
}  // namespace porograph::cli

int main(int count, char** words) {
  namespace cli = porograph::cli;
  // Reading a large deck makes and frees many arrays, which so reuse their pages.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  try {
    return cli::parse_and_run(count, words);
  } catch (const porograph::InputError& error) {
    return cli::fail(cli::bad_input, error.what());
  } catch (const std::bad_alloc&) {
    return cli::fail(cli::failure, "out of memory");
  } catch (const std::exception& error) {
    return cli::fail(cli::failure, error.what());
  }
}
