// Our side of torch_twin.py: writes a problem with our answers to it, and times the network.
//
//     bench_torch_side CELLS FILE             the problem, the model, its outputs and gradients
//     bench_torch_side CELLS THREADS BATCH    seconds for an inference (BATCH 0) or an update

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <string>

#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "core/vectors.hpp"
#include "learning/generate/suites.hpp"
#include "learning/train/examples.hpp"
#include "numerics/solver/pressure_solver.hpp"

namespace porograph {
namespace {

Example make_problem(int cells) {
  const Reservoir reservoir = generate_reservoir(find_suite("id"), 1, cells);
  std::vector<double> saturation(cells);
  std::ranges::transform(reservoir.grid.position, saturation.begin(),
                         [](std::array<float, 2> at) { return 0.7 - at[0] / 1000.0; });
  Snapshot exact{reservoir.system(0, saturation), saturation, {}, {}, {}};
  const PressureSolution solution = PressureSolver().solve(exact.system, 1e-6);
  exact.pressure = to_vector(solution.pressure);
  exact.flux = to_vector(solution.flux.edges());
  NetworkEncoder encoder(reservoir.grid, {});
  return make_example(encoder, reservoir.grid, exact);
}

void put(nn::TensorFile& file, const std::string& name, const nn::Matrix& matrix) {
  file.put<float>(name, matrix.packed(), {matrix.rows(), matrix.width()});
}

void put(nn::TensorFile& file, const std::string& name, const Graph& graph) {
  std::vector<Index> ends;
  for (const auto [from, to] : graph.edges()) ends.insert(ends.end(), {from, to});
  file.put<Index>(name, ends, {graph.edge_count(), 2});
}

void put(nn::TensorFile& file, const std::string& name, nn::View column) {
  std::vector<float> values(column.rows);
  for (Index row = 0; row < column.rows; ++row) values[row] = column(row);
  file.put<float>(name, values);
}

void write_problem(const Example& example, const char* path) {
  const PaperNetwork& network = *PaperNetwork::shipped();
  const NetworkMesh& mesh = *example.input.mesh;
  nn::TensorFile file("twin problem", 1);
  put(file, "nodes", example.input.nodes);
  put(file, "edges", example.input.edges);
  put(file, "coarse_edges", mesh.coarse_edges);
  put(file, "faces", mesh.fine.graph);
  put(file, "contacts", mesh.coarse.graph);
  std::vector<Index> group(mesh.spread.entries.size());
  std::ranges::transform(mesh.spread.entries, group.begin(), &nn::SparseRows::Entry::column);
  file.put<Index>("group", group);
  file.put<float>("target.pressure", example.pressure);
  file.put<float>("target.flux", example.flux);
  network.parameters().store(file, "weights.");

  nn::Tape tape;
  const auto [pressure, flux] = network.run(tape, nn::Tape::Mode::inference, example.input);
  put(file, "output.pressure", tape.value(pressure));
  put(file, "output.flux", tape.value(flux));
  nn::Floats gradient(network.parameters().values().size());
  paper_loss(network, example, tape, gradient);
  network.parameters().store(file, "gradient.", gradient);
  file.write(path);
}

/// Prints the time of the fastest of a second's worth of calls. On one thread that is processor
/// time, which other programs disturb less.
void time(FunctionRef<void()> work) {
  const Stopwatch wall;
  const auto now = [&] {
    return thread_count() == 1 ? static_cast<double>(std::clock()) / CLOCKS_PER_SEC
                               : wall.seconds();
  };
  double least = HUGE_VAL;
  for (int call = 0; call < 5 || wall.seconds() < 1.0; ++call) {
    const double start = now();
    work();
    least = std::min(least, now() - start);
  }
  fmt::print("{}\n", least);
}

void time_network(const Example& example, int batch) {
  PaperNetwork network = *PaperNetwork::shipped();
  nn::Tape tape;
  if (batch == 0) return time([&] { network.run(tape, nn::Tape::Mode::inference, example.input); });
  const std::vector<Example> examples(batch, example);
  nn::AdamW optimiser(network.parameters(), {});
  nn::Batch runner;
  time([&] {
    runner.run(network.parameters(), batch, paper_task(network, examples, examples).loss);
    optimiser.step(network.parameters(), runner.gradient(), 1.2e-3);
  });
}

}  // namespace
}  // namespace porograph

int main(int count, char** words) try {
  using namespace porograph;
  if (count != 3 && count != 4) throw std::invalid_argument("run benchmarks/torch_twin.py instead");
  const Example example = make_problem(std::stoi(words[1]));
  if (count == 3) {
    write_problem(example, words[2]);
  } else {
    with_threads(std::stoi(words[2]), [&] { time_network(example, std::stoi(words[3])); });
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
