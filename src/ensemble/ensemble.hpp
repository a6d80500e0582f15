#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ensemble/member.hpp"

namespace porograph {

/// Many forecasts. Each result is stored as it arrives, and a later ensemble in the same folder
/// takes up those whose files and options are unchanged.
class Ensemble {
 public:
  /// `options.output` is the ensemble's folder. With `member_files`, each member writes there what
  /// `run` would.
  Ensemble(std::vector<Member> members, RunOptions options, const MemberTools& tools,
           bool member_files = false);

  std::span<const Member> members() const { return members_; }
  /// The members that have no result yet.
  std::vector<std::size_t> pending() const;
  std::size_t reused_count() const { return reused_count_; }

  /// Runs those here, several at once.
  void run();

  /// To run them elsewhere: `record(m, run_member(task(m), tools))`.
  std::string task(std::size_t member) const;
  void record(std::size_t member, MemberResult result);

  /// Once none is pending.
  const MemberResult& result(std::size_t member) const { return results_.at(member).value(); }
  const RunOptions& options() const { return options_; }

 private:
  std::filesystem::path folder_of(std::size_t member) const;
  std::optional<MemberResult> stored(std::size_t member) const;

  std::vector<Member> members_;
  RunOptions options_;
  MemberTools tools_;
  bool member_files_;
  std::vector<std::optional<MemberResult>> results_;
  std::size_t reused_count_ = 0;
};

}  // namespace porograph
