#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "forecast/run.hpp"

// A member's task and its result are both bytes, so that another machine can run it.
namespace porograph {

/// How a member's file is read, and what the names of its methods stand for.
struct MemberTools {
  CaseReader read_case;
  Methods (*choose_methods)(const MethodNames&);
};

struct Member {
  std::string name;
  std::filesystem::path deck;
  Replacements includes{};
};

/// A member for each deck or, with `includes`, for each file that is to take the place of an
/// include file of the one deck; several lists go in step. Members are named after their files.
std::vector<Member> list_members(
    const std::vector<std::filesystem::path>& decks,
    const std::map<std::string, std::vector<std::filesystem::path>>& includes = {});

struct MemberResult {
  /// One injector and one producer at the last date. A share is of the injector's whole.
  struct Link {
    std::string injector;
    std::string producer;
    std::string measure;  ///< "steady" or "hydraulic", as in connectivity.csv.
    double share = 0.0;
  };

  std::string error{};  ///< Why it failed; then it has nothing else.
  bool bad_input = false;
  std::vector<std::string> warnings{};
  double seconds = 0.0;
  double worst_bound = 0.0;
  std::int64_t start = 0;  ///< Seconds since 1970.
  std::string units{};
  std::vector<SummaryVector> vectors{};
  std::vector<Link> links{};

  std::string task{};
  std::map<std::string, std::uint64_t> inputs{};  ///< The digest of each file that was read.

  bool failed() const { return !error.empty(); }
  /// Whether running `task` now would give this again.
  bool answers(std::string_view task) const;

  std::string bytes() const;
  /// Nothing for bytes that are damaged or from another version.
  static std::optional<MemberResult> parse(std::string_view bytes);
};

/// All that decides a member's result but its files' contents.
std::string member_task(const Member& member, const RunOptions& options);

/// A failure is a result too; only Interrupted is thrown.
MemberResult run_member(std::string_view task, const MemberTools& tools,
                        const Monitor& monitor = {});

}  // namespace porograph
