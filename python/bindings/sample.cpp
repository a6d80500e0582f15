#include "sample.hpp"

#include <fmt/core.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>

#include "bindings.hpp"
#include "core/error.hpp"
#include "learning/audit/command.hpp"
#include "learning/audit/stored.hpp"
#include "learning/generate/reservoir_file.hpp"
#include "learning/generate/suites.hpp"
#include "session.hpp"

namespace porograph::python {
namespace {

namespace fs = std::filesystem;
using audit::Dataset;

constexpr std::size_t node_width = NetworkInput::node_features.size();
constexpr std::size_t edge_width = NetworkInput::edge_features.size();

const Sample::Features& features_of(Sample& sample) {
  if (sample.features) return *sample.features;
  const audit::Question& question = *sample.question;
  NetworkEncoder& encoder =
      sample.encoders->try_emplace(question.grid, *question.grid, NetworkDesign{}).first->second;
  const NetworkInput& input = encoder.encode(question.pressure_step());
  sample.features = {input.nodes.packed(), input.edges.packed(), encoder.base_pressure(),
                     input.pressure_unit, input.flux_unit};
  sample.features->nodes.resize(question.system.node_count() * node_width);
  sample.features->edges.resize(question.system.edge_count() * edge_width);
  return *sample.features;
}

Array<const float> rows(const float* values, std::size_t count, std::size_t width) {
  return Array<const float>(values, {count, width});
}

std::shared_ptr<System> system_of(Sample& sample) {
  if (!sample.system) sample.system = std::make_shared<System>(sample.question->system);
  return sample.system;
}

auto label(std::vector<double> audit::Prediction::*field) {
  return [field](const Sample& self) {
    if (self.answer) return view((*self.answer).*field);
    throw nb::attribute_error("a model that is audited or proposes does not see the answers");
  };
}

template <class Values>
auto grid_field(Values Grid::*field) {
  return [field](const Sample& self) { return view((*self.question->grid).*field); };
}

nb::tuple names(std::span<const std::string_view> list) {
  nb::list result;
  for (const std::string_view name : list) result.append(text(name));
  return nb::tuple(result);
}

void bind_sample(nb::module_& module) {
  module.attr("NODE_FEATURES") = names(NetworkInput::node_features);
  module.attr("EDGE_FEATURES") = names(NetworkInput::edge_features);
  nb::class_<Sample>(module, "Sample", R"(One pressure step, in SI.

Nodes are the cells and then a deck's wells; edges are the faces and then its perforations.)")
      .def_prop_ro("system", system_of)
      .def_prop_ro("step", [](const Sample& self) { return self.question->step; })
      .def_prop_ro(
          "time", [](const Sample& self) { return self.question->time; }, "At the end of the step.")
      .def_prop_ro("duration", [](const Sample& self) { return self.question->duration; })
      .def_prop_ro(
          "saturation", [](const Sample& self) { return view(self.question->saturation); },
          "Of water in each cell, at the start of the step.")
      .def_prop_ro(
          "previous_pressure",
          [](const Sample& self) { return view(self.question->previous_pressure); },
          "For each node; empty in the datasets of generated cases.")
      .def_prop_ro("pore_volume", grid_field(&Grid::pore_volume))
      .def_prop_ro("depth", grid_field(&Grid::depth))
      .def_prop_ro("porosity", grid_field(&Grid::porosity))
      .def_prop_ro("permeability", grid_field(&Grid::permeability))
      .def_prop_ro("transmissibility", grid_field(&Grid::transmissibility), "For each face.")
      .def_prop_ro(
          "position",
          [](const Sample& self) {
            const auto& position = self.question->grid->position;
            return rows(position.front().data(), position.size(), 2);
          },
          "x and y of each cell.")
      .def_prop_ro(
          "node_features",
          [](Sample& self) {
            return rows(features_of(self).nodes.data(), self.question->system.node_count(),
                        node_width);
          },
          "A row of NODE_FEATURES for each node, without units; zero for wells.")
      .def_prop_ro(
          "edge_features",
          [](Sample& self) {
            return rows(features_of(self).edges.data(), self.question->system.edge_count(),
                        edge_width);
          },
          "A row of EDGE_FEATURES for each edge, without units; zero for perforations.")
      .def_prop_ro(
          "base_pressure", [](Sample& self) { return view(features_of(self).base_pressure); },
          "The pressure whose residual the features describe; zero in a generated case.")
      .def_prop_ro(
          "pressure_unit", [](Sample& self) { return features_of(self).pressure_unit; },
          "The usual size of what that pressure lacks. It is proportional to the rates.")
      .def_prop_ro("flux_unit", [](Sample& self) { return features_of(self).flux_unit; })
      .def_prop_ro("pressure", label(&audit::Prediction::pressure), "Exact, for each node.")
      .def_prop_ro("flux", label(&audit::Prediction::flux), "Exact, for each edge.")
      .def_prop_ro("next_saturation", label(&audit::Prediction::saturation),
                   "At the end of the step.");
}

void bind_reservoir(nb::module_& module) {
  nb::class_<Reservoir>(module, "Reservoir", "One of the paper's Voronoi reservoirs.")
      .def_prop_ro("name", name_of)
      .def_prop_ro("cells", [](const Reservoir& self) { return self.grid.cell_count(); })
      .def_prop_ro("steps", &Reservoir::step_count)
      .def(
          "save", [](const Reservoir& self, const fs::path& path) { write_reservoir(path, self); },
          "path"_a, "Writes the file that `porograph generate` would.")
      .def("__repr__", [](const Reservoir& self) {
        return fmt::format("Reservoir({}, {} steps)", name_of(self), self.step_count());
      });
  module.def(
      "generate",
      [](const std::string& name, int cells, std::uint64_t seed, int steps) {
        Suite suite = find_suite(name);
        suite.steps = steps;
        return generate_reservoir(suite, seed, cells);
      },
      "suite"_a = "id", nb::kw_only(), "cells"_a = 0, "seed"_a = 1, "steps"_a = Suite{}.steps,
      nb::call_guard<nb::gil_scoped_release>(),
      "Draws a reservoir from a suite. `cells` of 0 takes the suite's own number.");
}

void bind_dataset(nb::module_& module) {
  nb::class_<Dataset>(module, "History", "A reservoir's steps, with their exact answers.")
      .def(
          "__init__",
          [](Dataset* self, const Reservoir& reservoir, int threads, Progress progress) {
            new (self) Dataset(Session(threads, std::move(progress)).result_of([&] {
              return audit::make_dataset(reservoir, name_of(reservoir));
            }));
          },
          "case"_a, "threads"_a, "progress"_a.none())
      .def(
          "__init__",
          [](Dataset* self, const fs::path& path, int threads, Progress progress) {
            Session session(threads, std::move(progress));
            new (self)
                Dataset(session.result_of([&] { return load_dataset(path, session.monitor()); }));
          },
          "case"_a, "threads"_a, "progress"_a.none())
      .def_prop_ro("name", [](const Dataset& self) { return text(self.name); })
      .def("samples", [](const std::shared_ptr<Dataset>& self) {
        const auto encoders = std::make_shared<Encoders>();
        nb::typed<nb::list, Sample> samples;
        for (const Dataset::Step& step : self->steps) {
          samples.append(Sample{{self, &step.question}, encoders, {self, &step.answer}});
        }
        return samples;
      });
  module.attr("PREDICTIONS_VERSION") = audit::predictions_version;
}

}  // namespace

std::string name_of(const Reservoir& reservoir) {
  return fmt::format("{}-{}-{}", reservoir.suite, reservoir.grid.cell_count(), reservoir.seed);
}

audit::Prediction predict(const Callable& model, audit::Question question,
                          const std::shared_ptr<Encoders>& encoders) {
  const nb::object answer =
      model(Sample{std::make_shared<const audit::Question>(std::move(question)), encoders});
  audit::Prediction prediction;
  const auto take = [&](const std::string& name, nb::handle values) {
    auto* field = name == "pressure"     ? &prediction.pressure
                  : name == "flux"       ? &prediction.flux
                  : name == "saturation" ? &prediction.saturation
                                         : nullptr;
    if (field == nullptr) {
      throw InputError(
          fmt::format("the model returned '{}'; expected pressure, flux or saturation", name));
    }
    *field = Doubles(values, name.c_str()).vector();
  };
  if (nb::isinstance<nb::dict>(answer)) {
    for (const auto& [key, values] : nb::borrow<nb::dict>(answer))
      take(nb::str(key).c_str(), values);
  } else if (!nb::isinstance<nb::tuple>(answer)) {
    take("pressure", answer);
  }
  if (!prediction.pressure.empty()) return prediction;
  throw InputError(
      "the model returned no pressure; expected an array, or a dict with the key 'pressure' and "
      "perhaps 'flux' and 'saturation'");
}

void bind_data(nb::module_& module) {
  bind_sample(module);
  bind_reservoir(module);
  bind_dataset(module);
}

}  // namespace porograph::python
