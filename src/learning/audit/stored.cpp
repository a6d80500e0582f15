#include "learning/audit/stored.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "learning/audit/npz.hpp"

namespace porograph::audit {
namespace {

constexpr std::array<std::string_view, 8> known_arrays{
    "pressure",        "saturation",  "flux",  "reverse_flux",
    "scaled_pressure", "scaled_flux", "edges", "version"};

/// A row for each step; empty if the file has no such array.
class Rows {
 public:
  Rows() = default;
  Rows(const NpzFile& file, const std::string& name, const Dataset& dataset,
       const std::vector<std::int64_t>& widths, std::string_view column) {
    std::vector<NpzFile::Shape> shapes;
    shapes.reserve(widths.size());
    for (const std::int64_t width : widths) shapes.push_back({std::ssize(dataset.steps), width});
    values_ = file.read(
        name, shapes,
        fmt::format("a row for each step of {} and a column for each {}", dataset.name, column));
    width_ = std::ssize(values_) / std::max<std::ptrdiff_t>(std::ssize(dataset.steps), 1);
    const auto bad = std::ranges::find_if(values_, [](double x) { return !std::isfinite(x); });
    if (bad == values_.end()) return;
    const auto at = bad - values_.begin();
    file.refuse(fmt::format("{}[{}, {}] is {}; expected a finite number", name, at / width_,
                            at % width_, *bad));
  }

  std::vector<double> operator[](int step) const {
    return {values_.begin() + step * width_, values_.begin() + (step + 1) * width_};
  }

 private:
  std::vector<double> values_;
  std::ptrdiff_t width_ = 0;
};

/// The numbers of columns that a field may have.
struct Widths {
  std::vector<std::int64_t> cells, nodes, edges;

  explicit Widths(const Dataset& dataset)
      : cells{dataset.grid->cell_count()}, nodes(cells), edges{std::ssize(dataset.grid->faces)} {
    if (dataset.steps.empty()) return;
    const Graph& first = *dataset.steps.front().question.system.graph;
    nodes.push_back(first.node_count());
    const auto same_edges = [&](const Dataset::Step& step) {
      return std::ranges::equal(step.question.system.graph->edges(), first.edges());
    };
    if (std::ranges::all_of(dataset.steps, same_edges)) edges.push_back(first.edge_count());
  }
};

void require_known(const NpzFile& file) {
  if (file.has("version")) {
    const double version = file.read("version", {{}}, "one number")[0];
    if (version != predictions_version) {
      file.refuse(fmt::format("its version is {}; this release reads version {}", version,
                              predictions_version));
    }
  }
  for (const std::string& name : file.names()) {
    if (std::ranges::find(known_arrays, name) != known_arrays.end()) continue;
    file.refuse(fmt::format("it holds an array named '{}'; expected only {}", name,
                            fmt::join(known_arrays, ", ")));
  }
  if (file.has("scaled_flux") && !file.has("scaled_pressure")) {
    file.refuse("scaled_flux needs scaled_pressure too");
  }
  for (const char* name : {"reverse_flux", "scaled_flux"}) {
    if (file.has(name) && !file.has("flux")) file.refuse(fmt::format("{} needs flux too", name));
  }
}

void require_same_graph(const NpzFile& file, const Dataset& dataset, const Widths& widths) {
  std::vector<NpzFile::Shape> shapes;
  for (const std::int64_t count : widths.edges) shapes.push_back({count, 2});
  const std::vector<double> ends = file.read(
      "edges", shapes, fmt::format("the graph of {}, which is another graph", dataset.name));
  if (dataset.steps.empty()) return;
  const auto edges = dataset.steps.front().question.system.graph->edges();
  for (std::size_t e = 0; 2 * e < ends.size(); ++e) {
    if (ends[2 * e] == edges[e].from && ends[2 * e + 1] == edges[e].to) continue;
    file.refuse(fmt::format(
        "edge {} joins {} and {}, but in {} it joins {} and {}; these predictions are for another "
        "graph, or for its edges in another order",
        e, ends[2 * e], ends[2 * e + 1], dataset.name, edges[e].from, edges[e].to));
  }
}

}  // namespace

Surrogate read_predictions(const std::filesystem::path& path, const Dataset& dataset,
                           const Monitor& monitor) {
  const NpzFile file(path);
  const Widths widths(dataset);
  require_known(file);
  if (file.has("edges")) {
    require_same_graph(file, dataset, widths);
  } else {
    monitor.warn(
        fmt::format("{} has no array named edges, so only its sizes show that it is for {}",
                    path.string(), dataset.name));
  }
  const auto optional = [&](const char* name, const auto& accepted, std::string_view column) {
    return file.has(name) ? Rows(file, name, dataset, accepted, column) : Rows();
  };
  return [pressure = Rows(file, "pressure", dataset, widths.nodes, "cell"),
          saturation = optional("saturation", widths.cells, "cell"),
          flux = optional("flux", widths.edges, "face"),
          reverse_flux = optional("reverse_flux", std::vector{widths.edges.front()}, "face"),
          scaled_pressure = optional("scaled_pressure", widths.nodes, "cell"),
          scaled_flux = optional("scaled_flux", widths.edges, "face")](const Question& question) {
    const int step = question.step;
    if (question.probe == Probe::scaled) {
      return Prediction{scaled_pressure[step], scaled_flux[step]};
    }
    if (question.probe == Probe::reversed) return Prediction{};
    return Prediction{pressure[step], flux[step], saturation[step], reverse_flux[step]};
  };
}

}  // namespace porograph::audit
