#include "ensemble/ensemble.hpp"

#include <fmt/core.h>

#include <atomic>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/parallel.hpp"

namespace porograph {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view result_name = "result.cbor";

}  // namespace

Ensemble::Ensemble(std::vector<Member> members, RunOptions options, const MemberTools& tools,
                   bool member_files)
    : members_(std::move(members)),
      options_(std::move(options)),
      tools_(tools),
      member_files_(member_files),
      results_(members_.size()) {
  // A bad option is one error, not one for each member.
  options_.settings();
  tools_.choose_methods(options_);
  if (!options_.output) {
    if (member_files_) throw InputError("members' files need an output folder");
    return;
  }
  const StagedFolder writable(*options_.output);  // Or it fails now, before any work.
  parallel_for(members_.size(), [&](std::size_t member) {
    options_.monitor.progress("looking for earlier results", 0.0);
    results_[member] = stored(member);
  });
  reused_count_ = members_.size() - pending().size();
}

fs::path Ensemble::folder_of(std::size_t member) const {
  return options_.output.value_or("") / "members" / members_[member].name;
}

std::optional<MemberResult> Ensemble::stored(std::size_t member) const {
  const fs::path folder = folder_of(member);
  if (!fs::exists(folder / result_name)) return std::nullopt;
  if (member_files_ && !fs::exists(folder / "summary.csv")) return std::nullopt;
  auto result = MemberResult::parse(read_file(folder / result_name));
  if (result && !result->answers(task(member))) result.reset();
  return result;
}

std::vector<std::size_t> Ensemble::pending() const {
  std::vector<std::size_t> list;
  for (std::size_t member = 0; member < results_.size(); ++member) {
    if (!results_[member]) list.push_back(member);
  }
  return list;
}

std::string Ensemble::task(std::size_t member) const {
  RunOptions options = options_;
  options.output.reset();
  if (member_files_) options.output = folder_of(member);
  return member_task(members_.at(member), options);
}

void Ensemble::record(std::size_t member, MemberResult result) {
  if (result.failed()) {
    options_.monitor.warn(fmt::format("{} failed: {}", members_.at(member).name, result.error));
  } else if (options_.output) {
    write_file(folder_of(member) / result_name, result.bytes());
  }
  results_.at(member) = std::move(result);
}

void Ensemble::run() {
  const std::vector<std::size_t> waiting = pending();
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> done = members_.size() - waiting.size();
  const auto report = [&](std::string_view /*stage*/ = {}, double /*fraction*/ = 0.0) {
    options_.monitor.progress(fmt::format("{} of {} members", done.load(), members_.size()),
                              static_cast<double>(done) / static_cast<double>(members_.size()));
  };
  // Each thread takes the next member when it is free, since their times differ.
  parallel_for(thread_count(), [&](std::size_t /*thread*/) {
    try {
      for (std::size_t at = next++; at < waiting.size(); at = next++) {
        record(waiting[at], run_member(task(waiting[at]), tools_, {report, {}}));
        ++done;
        report();
      }
    } catch (...) {
      next = waiting.size();
      throw;
    }
  });
}

}  // namespace porograph
