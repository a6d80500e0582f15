#include "engine/workspace.hpp"

#include <cstring>
#include <utility>

#include "core/parallel.hpp"

namespace porograph {
namespace {

/// The cells and faces, with a node for each well and an edge for each of its connections.
std::shared_ptr<const Graph> make_graph(const Grid& grid, const State& state) {
  std::vector<Edge> perforations;
  Index node = grid.cell_count();
  for (const WellState& well : state.wells) {
    for (const Connection& connection : well.connections)
      perforations.push_back({connection.cell, node});
    ++node;
  }
  LargeVector<Edge> edges;
  edges.reserve(grid.faces.size() + perforations.size());
  edges.insert(edges.end(), grid.faces.begin(), grid.faces.end());
  edges.insert(edges.end(), perforations.begin(), perforations.end());
  return std::make_shared<const Graph>(node, edges);
}

}  // namespace

Workspace::Parts::Parts(const Model& model, std::shared_ptr<const Graph> graph)
    : assembly(model),
      system(std::move(graph)),
      start(system.node_count()),
      transport(*system.graph, model) {}

Workspace::Workspace(const Model& model, Methods methods, Monitor monitor)
    : model_(&model), methods_(std::move(methods)), monitor_(std::move(monitor)) {
  if (!methods_.proposer) methods_.proposer = classical_proposer("history");
}

bool Workspace::fits(const State& state) const {
  if (!parts_) return false;
  auto perforations = parts_->system.graph->edges().subspan(model_->grid.faces.size());
  Index node = model_->grid.cell_count();
  for (const WellState& well : state.wells) {
    for (const Connection& connection : well.connections) {
      if (perforations.empty() || perforations.front() != Edge{connection.cell, node}) return false;
      perforations = perforations.subspan(1);
    }
    ++node;
  }
  return perforations.empty() && node == parts_->system.node_count();
}

Workspace::Parts& Workspace::prepare(const State& state) {
  bool evaluated = std::exchange(solved_, false);
  if (!fits(state)) {
    parts_.reset();
    rival_.reset();
    parts_ = std::make_unique<Parts>(*model_, make_graph(model_->grid, state));
    evaluated = false;
  }
  Parts& parts = *parts_;
  if (!parts.proposer) parts.proposer = methods_.proposer(monitor_);

  const std::size_t mismatches =
      parallel_sum(state.pressure.size(), [&](std::size_t begin, std::size_t end) -> std::size_t {
        const std::size_t bytes = (end - begin) * sizeof(double);
        std::memcpy(&parts.start[begin], &state.pressure[begin], bytes);
        return !evaluated || std::memcmp(&parts.start[begin],
                                         &parts.solver.solution().pressure[begin], bytes) != 0;
      });
  if (mismatches > 0) parts.assembly.evaluate(parts.start);

  const bool rival = state.preconditioner.rival && methods_.rival;
  if (rival_ != rival) {
    const auto& make = rival ? methods_.rival : methods_.preconditioner;
    parts.solver = PressureSolver(make ? make(monitor_) : nullptr);
    rival_ = rival;
  }
  parts.solver.recall(state.solver, parts.system.graph);
  parts.transport.recall(state.order);
  return parts;
}

void Workspace::rest() {
  if (parts_) parts_->solver.keep_only_solution();
  rival_.reset();
}

FlowStep Workspace::last_step(const State& state) const {
  ReservoirStep problem(parts_->system, model_->grid, state.saturation, parts_->start, state.time);
  problem.duration = state.last_step;
  return {problem, parts_->solver.solution()};
}

std::vector<Phases> Workspace::face_rates() const {
  std::vector<Phases> rates = parts_ ? parts_->transport.rates() : std::vector<Phases>();
  rates.resize(model_->grid.faces.size());
  return rates;
}

}  // namespace porograph
