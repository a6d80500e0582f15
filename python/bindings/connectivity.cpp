#include "connectivity/connectivity.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "learning/generate/load.hpp"
#include "session.hpp"
#include "table.hpp"

namespace porograph::python {
namespace {

using Options = ConnectivityOptions;
using TracerOptions = connectivity::TracerOptions;

template <class Value>
void bind_tracer_option(nb::class_<Options>& options, const char* name,
                        Value TracerOptions::*field) {
  options.def_prop_rw(
      name, [field](const Options& self) { return self.tracer.*field; },
      [field](Options& self, const Value& value) { self.tracer.*field = value; });
}

auto tables_of(const Connectivity& self) {
  std::map<std::string, Columns> tables;
  for (const auto& [name, table] : self.tables()) tables.emplace(name, columns_of(table));
  return tables;
}

auto cells_of(const Connectivity& self) {
  std::map<std::string, std::map<std::string, Array<double>>> dates;
  for (const DateConnectivity& date : self.dates) {
    if (!date.steady || date.steady->injectors.time_of_flight.empty()) continue;
    const auto add = [&](const char* name, std::vector<double> times) {
      for (double& time : times) time /= units::day;
      dates[date.date].emplace(name, to_array(std::move(times)));
    };
    add("days_from_injector", date.steady->injectors.time_of_flight);
    add("days_to_producer", date.steady->producers.time_of_flight);
  }
  return dates;
}

Connectivity analyse(const std::filesystem::path& path, Options options, int threads,
                     Progress progress) {
  Session session(threads, std::move(progress));
  options.monitor = session.monitor();
  return session.result_of([&] { return analyse_connectivity(path, options, load_case); });
}

}  // namespace

void bind_connectivity(nb::module_& module) {
  nb::class_<Options> options(module, "ConnectivityOptions");
  options.def(nb::init<>())
      .def_rw("dates", &Options::dates)
      .def_rw("measures", &Options::measures)
      .def_rw("bound", &Options::bound)
      .def_rw("tol", &Options::tolerance)
      .def_rw("output", &Options::output)
      .def_rw("report", &Options::report)
      .def_rw("cell_files", &Options::cell_files)
      .def_rw("keep_cells", &Options::keep_cells);
  bind_tracer_option(options, "horizons", &TracerOptions::horizons);
  bind_tracer_option(options, "breakthrough_cut", &TracerOptions::breakthrough_cut);
  bind_tracer_option(options, "tracer_steps", &TracerOptions::steps);

  nb::class_<Connectivity>(module, "Connectivity")
      .def("tables", tables_of)
      .def("cells", cells_of)
      .def("notes", [](const Connectivity& self) { return texts(self.notes); })
      .def("findings", [](const Connectivity& self) { return texts(self.findings()); });
  module.def("connectivity", analyse, "case"_a, "options"_a, "threads"_a, "progress"_a.none());
}

}  // namespace porograph::python
