#include "system.hpp"

#include <fmt/core.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>

#include "bindings.hpp"
#include "core/error.hpp"
#include "core/vectors.hpp"
#include "numerics/certificate/gradient.hpp"
#include "numerics/solver/projection.hpp"
#include "numerics/solver/projection_gradient.hpp"

namespace porograph::python {
namespace {

using Optional = std::optional<ArrayLike>;

struct Solution : PressureSolution {
  std::shared_ptr<System> system;
};

/// Empty if absent. The engine takes an empty vector for an absent one, so one given is checked.
Doubles sized(const Optional& values, Index size, const char* name) {
  Doubles result(values ? nb::handle(*values) : nb::none(), name);
  if (values && result.span().empty()) require_finite({}, size, name);
  return result;
}

PressureSystem equation_of(const ArrayLike& edges, const ArrayLike& conductance,
                           const ArrayLike& source, const ArrayLike& fixed, const Optional& drive,
                           const Optional& storage, const Optional& datum) {
  const std::vector<Index> ends = indices(edges, "edges", 2);
  std::vector<Edge> pairs(ends.size() / 2);
  for (std::size_t e = 0; e < pairs.size(); ++e) pairs[e] = {ends[2 * e], ends[2 * e + 1]};
  const Doubles given(source, "source");
  const std::span<const double> sources = given.span();
  if (sources.empty()) throw InputError("source is empty; expected a value for each node");
  PressureSystem system(std::make_shared<const Graph>(sources.size(), pairs));
  copy(sources, system.source);
  copy(Doubles(conductance, "conductance").span(), system.conductance);
  system.fixed = indices(fixed, "fixed");
  if (drive) copy(Doubles(*drive, "drive").span(), system.drive);
  if (storage) copy(Doubles(*storage, "storage").span(), system.storage);
  if (datum) copy(Doubles(*datum, "datum").span(), system.datum);
  system.validate();
  return system;
}

void construct(System* self, const ArrayLike& edges, const ArrayLike& conductance,
               const ArrayLike& source, const ArrayLike& fixed, const Optional& drive,
               const Optional& storage, const Optional& datum) {
  new (self) System(equation_of(edges, conductance, source, fixed, drive, storage, datum));
}

// For pickle, and so for the worker processes of a data loader.
nb::dict state_of(nb::pointer_and_handle<System> self) {
  nb::dict state;
  for (const char* name :
       {"edges", "conductance", "source", "fixed", "drive", "storage", "datum"}) {
    state[name] = self.h.attr(name);
  }
  state["flux_floor"] = self.p->equation.flux_floor;
  return state;
}

void restore(System& self, const nb::dict& state) {
  const auto at = [&](const char* name) { return nb::cast<ArrayLike>(state[name]); };
  PressureSystem system = equation_of(at("edges"), at("conductance"), at("source"), at("fixed"),
                                      at("drive"), at("storage"), at("datum"));
  system.flux_floor = nb::cast<double>(state["flux_floor"]);
  new (&self) System(std::move(system));
}

Solution solve(const std::shared_ptr<System>& self, double tolerance, const Optional& guess) {
  const Doubles start = sized(guess, self->equation.node_count(), "guess");
  if (guess) require_finite(start.span(), self->equation.node_count(), "guess");
  return self->alone([&] {
    return Solution{self->solver().solve_again(self->equation, tolerance, start.span()), self};
  });
}

bool is_exact(const std::string& method) {
  if (method == "exact" || method == "tree") return method == "exact";
  throw InputError(fmt::format("the method is '{}'; expected 'exact' or 'tree'", method));
}

Array<double> project(System& self, const ArrayLike& raw, const std::string& method) {
  const Doubles flux(raw, "flux");
  const PressureSystem& system = self.equation;
  return to_array(self.alone([&]() -> LargeVector<double> {
    if (is_exact(method)) {
      return self.solver().solve_exactly(projection_system(system, flux.span())).flux.edges();
    }
    require_finite(flux.span(), system.edge_count(), "flux");
    return self.balancer().balance(system, flux.span()).edges();
  }));
}

Array<double> project_gradient(System& self, const ArrayLike& outer, const std::string& method) {
  const Doubles gradient(outer, "gradient");
  return to_array(self.alone([&] {
    return is_exact(method) ? projection_gradient(self.equation, self.solver(), gradient.span())
                            : balance_gradient(self.equation, self.balancer(), gradient.span());
  }));
}

Verdict certify_arrays(System& self, const ArrayLike& pressure, const Optional& flux) {
  const Doubles p(pressure, "pressure");
  const Doubles f = sized(flux, self.equation.edge_count(), "flux");
  return self.alone([&] { return certify(self.equation, self.balancer(), p.span(), f.span()); });
}

auto bound_with_gradient(System& self, const ArrayLike& pressure, const Optional& flux) {
  const Doubles p(pressure, "pressure");
  const Doubles f = sized(flux, self.equation.edge_count(), "flux");
  BoundGradient result = self.alone(
      [&] { return bound_gradient(self.equation, self.balancer(), p.span(), f.span()); });
  return std::tuple(result.bound, to_array(std::move(result.pressure)),
                    to_array(std::move(result.flux)));
}

Array<double> darcy_flux(const System& self, const ArrayLike& pressure) {
  std::vector<double> held = Doubles(pressure, "pressure").vector();
  require_finite(held, self.equation.node_count(), "pressure");
  self.equation.impose_fixed(held);
  return to_array(self.equation.darcy_flux(held));
}

double energy_norm(const System& self, const ArrayLike& flux) {
  const Doubles values(flux, "flux");
  require_finite(values.span(), self.equation.edge_count(), "flux");
  return self.equation.energy_norm(values.span());
}

Array<const Index> edges_of(const System& self) {
  const auto edges = self.equation.graph->edges();
  return Array<const Index>(reinterpret_cast<const Index*>(edges.data()), {edges.size(), 2});
}

Verdict verdict_of(const Solution& self) {
  const PressureSystem& system = self.system->equation;
  return {self.certificate, self.flux, false,
          system.continuity_defect(self.flux.edges(), self.flux.stored()),
          system.relative_residual(self.pressure)};
}

void bind_results(nb::module_& module) {
  nb::class_<Verdict>(module, "Certificate", "What is proven of a pressure and a balanced flux.")
      .def_ro("bound", &Verdict::bound,
              "eta: the flux error in W^-1 and the pressure error in A, added in squares.")
      .def_ro("relative_bound", &Verdict::relative_bound,
              "A limit on the relative flux error; infinite if the bound exceeds the flux.")
      .def_ro("flux_norm", &Verdict::flux_norm, "The norm of `flux` in W^-1.")
      .def_ro("continuity_defect", &Verdict::continuity_defect,
              "The relative imbalance of the flux given, or else of `flux`.")
      .def_ro("residual", &Verdict::residual, "|A p - b| / |b|.")
      .def_ro("rebalanced", &Verdict::rebalanced, "Whether a flux was given that did not balance.")
      .def_prop_ro(
          "flux", [](const Verdict& self) { return view(self.flux.edges()); },
          "The balanced flux that the bound is about.")
      .def("__repr__", [](const Verdict& self) {
        return fmt::format("Certificate(bound={:.3g}, relative_bound={:.3g}, rebalanced={})",
                           self.bound, self.relative_bound, self.rebalanced ? "True" : "False");
      });

  nb::class_<Solution>(module, "Solution", "A pressure and a balanced flux.")
      .def_prop_ro("pressure", [](const Solution& self) { return view(self.pressure); })
      .def_prop_ro("flux", [](const Solution& self) { return view(self.flux.edges()); })
      .def_ro("iterations", &Solution::iterations, "Multigrid cycles.")
      .def_prop_ro("certificate", verdict_of, nb::rv_policy::move);
}

}  // namespace

void bind_system(nb::module_& module) {
  bind_results(module);
  nb::class_<System> system(module, "PressureSystem", R"(One pressure equation on a graph.

The flux on an edge is conductance * (p[from] - p[to] + drive). At a free node, net outflow plus
storage * (p - datum) equals source. Nodes in `fixed` are held at datum, by default zero.)");
  system
      .def("__init__", construct, "edges"_a, "conductance"_a, "source"_a, "fixed"_a, nb::kw_only(),
           "drive"_a = nb::none(), "storage"_a = nb::none(), "datum"_a = nb::none())
      .def("__getstate__", state_of)
      .def("__setstate__", restore)
      .def("solve", solve, "tol"_a = 1e-8, "guess"_a = nb::none(),
           "Corrects `guess`, by default zero, until its relative bound is at most `tol`.")
      .def("project", project, "raw"_a, "method"_a = "exact",
           "Balances a flux: the nearest in W^-1 ('exact'), or in one pass ('tree').")
      .def("certify", certify_arrays, "pressure"_a, "flux"_a = nb::none(),
           "Bounds the error of a pressure and a flux, which is balanced first if need be.")
      .def("darcy_flux", darcy_flux, "pressure"_a, "The flux that a pressure drives.")
      .def("energy_norm", energy_norm, "flux"_a, "The norm of a flux in W^-1.")
      .def("project_gradient", project_gradient, "gradient"_a, "method"_a = "exact",
           "Turns a gradient with respect to the result of `project` into one for its input.")
      .def("bound_gradient", bound_with_gradient, "pressure"_a, "flux"_a = nb::none(),
           "The bound, and its derivatives with respect to the pressure and to the flux.")
      .def_prop_ro("edges", edges_of)
      .def_prop_ro("fixed", [](const System& self) { return view(self.equation.fixed); })
      .def("__repr__", [](const System& self) {
        return fmt::format("PressureSystem({} nodes, {} edges)", self.equation.node_count(),
                           self.equation.edge_count());
      });
  using Member = std::pair<const char*, LargeVector<double> PressureSystem::*>;
  for (const Member& field :
       {Member{"conductance", &PressureSystem::conductance},
        Member{"source", &PressureSystem::source}, Member{"drive", &PressureSystem::drive},
        Member{"storage", &PressureSystem::storage}, Member{"datum", &PressureSystem::datum}}) {
    system.def_prop_ro(field.first, [member = field.second](const System& self) {
      return view(self.equation.*member);
    });
  }
}

}  // namespace porograph::python
