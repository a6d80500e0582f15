#include "forecast/run.hpp"

#include <fmt/core.h>

#include "command.hpp"
#include "learning/generate/load.hpp"
#include "learning/networks/methods.hpp"

namespace porograph::cli {
namespace {

Command describe() {
  struct Arguments {
    std::filesystem::path deck;
    std::filesystem::path output;
    RunOptions options;
  };
  const auto given = std::make_shared<Arguments>();
  RunOptions& options = given->options;
  return {"run",
          "Forecast an oil-water deck",
          {{"deck", &given->deck, "An ECLIPSE deck, or a case from `generate`", true},
           {"-o,--output,--output-dir", &given->output,
            "The folder for results; by default the deck's"},
           {"--tol", &options.tolerance,
            "The largest relative flux bound that a step may carry; 0.01 unless --strict"},
           {"--strict", &options.strict, "Solve each step closely enough for finite differences"},
           {"--step-scale", &options.step_scale, "Multiplies the time steps; at most 1"},
           {"--proposal", &options.proposal, "auto, history, previous, zero or gnn"},
           {"--preconditioner", &options.preconditioner, "auto, classical or learned"},
           {"--model", &options.model, "A network from `train`; by default the one that ships"}},
          [given](const Monitor& monitor) {
            const std::filesystem::path folder =
                given->output.empty() ? given->deck.parent_path() : given->output;
            given->options.output = folder.empty() ? "." : folder;
            given->options.monitor = monitor;
            given->options.methods = choose_methods(given->options);
            Run run(given->deck, given->options, {}, load_case);
            run.finish();
            fmt::print("{}  Results         {}\n", run.closing_summary(),
                       given->options.output->string());
            return 0;
          }};
}

const Registration registration(describe);

}  // namespace
}  // namespace porograph::cli
