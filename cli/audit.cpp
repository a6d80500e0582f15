#include "learning/audit/command.hpp"

#include <fmt/core.h>

#include <charconv>
#include <memory>

#include "command.hpp"
#include "core/error.hpp"
#include "terminal.hpp"

namespace porograph::cli {
namespace {

namespace fs = std::filesystem;

struct Request {
  std::vector<fs::path> cases;
  std::vector<fs::path> predictions;
  std::string model;
  std::vector<std::string> limits;
  fs::path output = "audit";
};

audit::Limits parse_limits(const std::vector<std::string>& words) {
  audit::Limits limits;
  for (const std::string_view word : words) {
    const std::size_t sign = word.find('=');
    const auto [end, error] = std::from_chars(word.begin() + (sign + 1), word.end(),
                                              limits[std::string(word.substr(0, sign))]);
    if (sign == std::string_view::npos || error != std::errc() || end != word.end()) {
      throw InputError(fmt::format("--limit is '{}'; expected CHECK=NUMBER", word));
    }
  }
  return limits;
}

int run(const Request& request, const Monitor& monitor) {
  if (request.predictions.empty() == request.model.empty()) {
    throw InputError("say what to audit: either --predictions FILE.npz... or --model FILE|shipped");
  }
  audit::Audit audit(parse_limits(request.limits));
  audit::Surrogate network;
  if (!request.model.empty()) {
    network = network_surrogate(request.model == "shipped" ? "" : request.model);
  }
  for (const fs::path& path : request.cases) {
    const audit::Dataset dataset = load_dataset(path, monitor);
    if (network) {
      audit.add(dataset, network, true, monitor);
    } else {
      audit_stored(audit, dataset, request.cases.size(), request.predictions, monitor);
    }
  }
  write_audit(audit, request.output);
  clear_progress();
  fmt::print("{}Report: {}\n", audit.text(), (request.output / "report.html").string());
  return audit.failures().empty() ? 0 : 1;
}

Command describe() {
  const auto request = std::make_shared<Request>();
  return {"audit",
          "Judge any model's predictions against the physics; exit status 1 if a check fails",
          {{"cases", &request->cases, "Decks, or files from generate", true},
           {"-p,--predictions", &request->predictions,
            "An .npz file for each case, or one folder that holds CASE.npz"},
           {"--model", &request->model, "Instead, a network from train, or 'shipped'"},
           {"--limit", &request->limits, "CHECK=NUMBER changes a limit; CHECK=inf lifts it"},
           {"-o,--output", &request->output, "The folder for audit.json and report.html"}},
          [request](const Monitor& monitor) { return run(*request, monitor); }};
}

const Registration registration(describe);

}  // namespace
}  // namespace porograph::cli
