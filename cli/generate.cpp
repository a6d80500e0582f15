#include <fmt/core.h>

#include <memory>

#include "command.hpp"
#include "learning/generate/reservoir_file.hpp"
#include "learning/generate/suites.hpp"

namespace porograph::cli {
namespace {

Command describe() {
  struct Options {
    std::string suite = "id";
    int cells = 0;
    std::uint64_t seed = 1;
    int steps = Suite{}.steps;
    std::filesystem::path output;
  };
  const auto options = std::make_shared<Options>();
  return {"generate",
          "Make one of the paper's Voronoi reservoirs, for run, train, audit and connectivity",
          {{"--suite", &options->suite, "One of " + suite_names()},
           {"--cells", &options->cells, "Cells in the mesh; 0 takes the suite's own number"},
           {"--seed", &options->seed, "The same seed gives the same reservoir"},
           {"--steps", &options->steps, "Time steps, of 1.25 days each"},
           {"-o,--output", &options->output, "The file to write", true}},
          [options](const Monitor& /*monitor*/) {
            Suite suite = find_suite(options->suite);
            suite.steps = options->steps;
            const Reservoir reservoir = generate_reservoir(suite, options->seed, options->cells);
            write_reservoir(options->output, reservoir);
            fmt::print("{}: {} cells, {} faces, {} wells, {} steps\n", options->output.string(),
                       reservoir.grid.cell_count(), reservoir.grid.faces.size(),
                       reservoir.wells.size(), reservoir.step_count());
            return 0;
          }};
}

const Registration registration(describe);

}  // namespace
}  // namespace porograph::cli
