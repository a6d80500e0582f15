#include <fmt/core.h>

#include <memory>

#include "command.hpp"
#include "core/error.hpp"
#include "ensemble/results.hpp"
#include "learning/generate/load.hpp"
#include "learning/networks/methods.hpp"
#include "terminal.hpp"

namespace porograph::cli {
namespace {

namespace fs = std::filesystem;

struct Request {
  std::vector<fs::path> decks;
  fs::path output;
  std::string replaced;
  std::vector<fs::path> replacements;
  bool member_files = false;
  RunOptions options;
};

int run(Request& request, const Monitor& monitor) {
  if (request.replaced.empty() != request.replacements.empty()) {
    throw InputError("--replace and --with go together: --replace PERM.INC --with perm/*.INC");
  }
  std::map<std::string, std::vector<fs::path>> includes;
  if (!request.replaced.empty()) includes[request.replaced] = request.replacements;
  request.options.output = request.output;
  request.options.monitor = monitor;
  Ensemble ensemble(list_members(request.decks, includes), request.options,
                    {load_case, choose_methods}, request.member_files);
  ensemble.run();
  const EnsembleResults results = conclude(ensemble);
  clear_progress();
  for (const std::string& line : results.summary()) fmt::print("{}\n", line);
  fmt::print("Report: {}\n", (request.output / "report.html").string());
  return results.good_count == results.members.size() ? 0 : 1;
}

Command describe() {
  const auto request = std::make_shared<Request>();
  RunOptions& options = request->options;
  return {"ensemble",
          "Run many decks, or one deck with many include files; a rerun resumes",
          {{"decks", &request->decks, "The members' decks", true},
           {"-o,--output", &request->output, "The folder for results", true},
           {"--replace", &request->replaced, "The include file that varies, as the deck names it"},
           {"--with", &request->replacements, "The files that take its place, one for each member"},
           {"--member-files", &request->member_files, "Keep each member's files, as from run"},
           {"--tol", &options.tolerance, "As for run"},
           {"--strict", &options.strict, "As for run"},
           {"--step-scale", &options.step_scale, "As for run"},
           {"--proposal", &options.proposal, "As for run"},
           {"--preconditioner", &options.preconditioner, "As for run"},
           {"--model", &options.model, "As for run"}},
          [request](const Monitor& monitor) { return run(*request, monitor); }};
}

const Registration registration(describe);

}  // namespace
}  // namespace porograph::cli
