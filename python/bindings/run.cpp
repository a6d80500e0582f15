#include "workflow/run.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <cmath>

#include "bindings.hpp"
#include "core/error.hpp"
#include "sample.hpp"
#include "session.hpp"
#include "workflow/check.hpp"
#include "workflow/load.hpp"

namespace porograph::python {
namespace {

namespace fs = std::filesystem;
using Source = std::variant<fs::path, const Reservoir*>;

bool all_finite(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

class CallableProposer final : public Proposer {
 public:
  CallableProposer(const Model& model, Session& session, const std::shared_ptr<const Case>& owner)
      : model_(model), session_(session), grid_(owner, &owner->grid) {}

  void propose(const PressureStep& step, Proposal& proposal) override {
    const std::vector previous(step.previous_pressure.begin(), step.previous_pressure.end());
    audit::Question question{grid_,   step.system, {step.saturation.begin(), step.saturation.end()},
                             steps_,  step.time,   step.time - time_,
                             previous};
    audit::Prediction answer;
    session_.call([&] { answer = predict(model_, std::move(question), encoders_); });
    proposal.name = "user";
    if (!all_finite(answer.pressure) || !all_finite(answer.flux)) {
      if (!std::exchange(warned_, true)) {
        session_.monitor().warn(
            "a proposal was not finite; such steps start from the previous pressure");
      }
      answer = {previous};
      proposal.name = "previous";
    }
    answer.saturation.clear();
    audit::complete(step.system, *grid_, answer);
    proposal.pressure = std::move(answer.pressure);
    proposal.flux = std::move(answer.flux);
  }

  void accept(const PressureStep& step, std::span<const double> /*pressure*/) override {
    ++steps_;
    time_ = step.time;
  }

 private:
  const Model& model_;
  Session& session_;
  std::shared_ptr<const Grid> grid_;
  std::shared_ptr<Encoders> encoders_ = std::make_shared<Encoders>();
  int steps_ = 0;
  double time_ = 0.0;
  bool warned_ = false;
};

/// A run that Python steps through.
class Forecast {
 public:
  Forecast(const Source& source, RunOptions options, std::optional<Model> model, int threads,
           Progress progress)
      : session_(threads, std::move(progress)), model_(std::move(model)) {
    options.monitor = session_.monitor();
    session_.run([&] {
      Deck deck = load(source, options.monitor);
      if (model_)
        options.proposer = std::make_shared<CallableProposer>(*model_, session_, deck.model);
      run_.emplace(std::move(deck), std::move(options));
    });
  }

  void advance(bool to_the_end) {
    if (run().finished()) return;
    session_.run([&] {
      broken_ = true;
      to_the_end ? run_->finish() : run_->advance();
      broken_ = false;
    });
  }

  const Run& run() const {
    session_.require_idle();
    if (broken_) throw std::runtime_error("this run was stopped inside a step; start a new one");
    return *run_;
  }
  const Simulation& simulation() const { return run().simulation(); }

 private:
  static Deck load(const Source& source, const Monitor& monitor) {
    if (const auto* path = std::get_if<fs::path>(&source)) {
      return load_case(*path, Unsupported::refuse, monitor);
    }
    const Reservoir& reservoir = *std::get<const Reservoir*>(source);
    Deck deck;
    deck.model = std::make_shared<const Case>(to_case(reservoir, name_of(reservoir)));
    return deck;
  }

  Session session_;
  std::optional<Model> model_;
  std::optional<Run> run_;
  bool broken_ = false;
};

auto vectors_of(const Forecast& self) {
  std::vector<std::tuple<nb::str, nb::str, Array<double>>> list;
  for (const SummaryVector& vector : self.run().summary().vectors()) {
    list.emplace_back(text(vector.key), text(vector.unit), to_array(vector.values));
  }
  return list;
}

auto steps_of(const Forecast& self) {
  std::vector<std::tuple<double, std::string, int, double, double, double, double>> rows;
  for (const StepRecord& step : self.simulation().steps()) {
    rows.emplace_back(step.time / units::day, step.proposal, step.iterations, step.relative_bound,
                      step.continuity_defect, step.water_balance, step.oil_balance);
  }
  return rows;
}

Array<double> pressure_of(const Forecast& self) {
  std::vector<double> pressure = self.simulation().state().pressure;
  for (double& value : pressure) value /= self.simulation().model().units.pressure.size;
  return to_array(std::move(pressure));
}

Array<Index> cells_of(const Forecast& self) {
  const Grid& grid = self.simulation().model().grid;
  if (!grid.layout) throw InputError("a generated case has no i, j and k");
  std::vector<Index> places;
  for (Index cell = 0; cell < grid.cell_count(); ++cell) {
    for (const Index place : grid.layout->ijk(cell)) places.push_back(place);
  }
  return to_array(std::move(places), 3);
}

/// The report, and the keywords that are refused.
auto check(const fs::path& path) {
  Session session;
  const Monitor monitor{session.monitor().on_progress, {}};
  const Deck deck =
      session.result_of([&] { return load_case(path, Unsupported::single_phase, monitor); });
  std::vector<std::string> refused;
  for (const Finding& finding : deck.refusals) refused.push_back(finding.keyword);
  return std::tuple(text(check_report(deck)), texts(refused));
}

}  // namespace

void bind_run(nb::module_& module) {
  nb::class_<RunOptions>(module, "RunOptions")
      .def(nb::init<>())
      .def_rw("tol", &RunOptions::tolerance)
      .def_rw("step_scale", &RunOptions::step_scale)
      .def_rw("proposal", &RunOptions::proposal)
      .def_rw("preconditioner", &RunOptions::preconditioner)
      .def_rw("model", &RunOptions::model)
      .def_rw("output", &RunOptions::output)
      .def_rw("report", &RunOptions::report);

  constexpr auto fresh = nb::rv_policy::automatic;  // These arrays own their memory.
  nb::class_<Forecast>(module, "Forecast")
      .def(nb::init<const Source&, RunOptions, std::optional<Model>, int, Progress>(), "case"_a,
           "options"_a, "proposal"_a.none(), "threads"_a, "progress"_a.none())
      .def(
          "advance", [](Forecast& self) { self.advance(false); }, "Runs to the next report date.")
      .def(
          "finish", [](Forecast& self) { self.advance(true); }, "Runs to the end.")
      .def_prop_ro("finished", [](const Forecast& self) { return self.run().finished(); })
      .def_prop_ro(
          "days", [](const Forecast& self) { return self.simulation().state().time / units::day; },
          "The time since the start.")
      .def_prop_ro("pressure", pressure_of, fresh, "In each active cell now, in the deck's unit.")
      .def_prop_ro(
          "saturation",
          [](const Forecast& self) { return to_array(self.simulation().state().saturation); },
          fresh, "Of water in each active cell now.")
      .def_prop_ro("ijk", cells_of, fresh, "The place of each active cell, counted from 0.")
      .def("_vectors", vectors_of)
      .def("_dates", [](const Forecast& self) { return self.run().summary().dates(); })
      .def("_steps", steps_of)
      .def("__str__", [](const Forecast& self) { return text(self.run().closing_summary()); });
  module.def("check", check, "deck"_a);
}

}  // namespace porograph::python
