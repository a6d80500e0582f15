#include "forecast/run.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <cmath>

#include "bindings.hpp"
#include "core/error.hpp"
#include "core/vectors.hpp"
#include "forecast/check.hpp"
#include "forecast/state_file.hpp"
#include "learning/generate/load.hpp"
#include "learning/networks/methods.hpp"
#include "sample.hpp"
#include "session.hpp"

namespace porograph::python {
namespace {

namespace fs = std::filesystem;
using Source = std::variant<fs::path, const Reservoir*>;

bool all_finite(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

class CallableProposer final : public ReservoirProposer {
 public:
  CallableProposer(const Callable& model, Session& session,
                   const std::shared_ptr<const Case>& owner)
      : model_(model), session_(session), grid_(owner, &owner->grid) {}

  void propose(const ReservoirStep& step, Proposal& proposal) override {
    const std::vector<double> previous = to_vector(step.previous_pressure);
    audit::Question question{
        grid_,         step.system, to_vector(step.saturation), step.history->length, step.time,
        step.duration, previous};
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
    copy(answer.pressure, proposal.pressure);
    proposal.flux = std::move(answer.flux);
  }

 private:
  const Callable& model_;
  Session& session_;
  std::shared_ptr<const Grid> grid_;
  std::shared_ptr<Encoders> encoders_ = std::make_shared<Encoders>();
  bool warned_ = false;
};

/// A run that Python steps through.
class Forecast {
 public:
  Forecast(const Source& source, RunOptions options, const DeckOptions& changes,
           std::optional<Callable> model, int threads, Progress progress)
      : session_(threads, std::move(progress)), model_(std::move(model)) {
    session_.run([&] {
      options.settings();
      options.methods = choose_methods(options);
      Deck deck = load(source, changes);
      const std::shared_ptr<const Case> read = deck.model;
      run_.emplace(std::move(deck), own(std::move(options), read));
      release_freed_memory(read->grid.cell_count());
    });
  }

  /// A fork.
  Forecast(const Forecast& parent) : session_(parent.session_), model_(parent.model_) {
    run_.emplace(parent.run(), own(parent.run().options(), parent.simulation().shared_model()));
  }

  /// Runs `task(run)` without the GIL.
  template <class Task>
  void work(const Task& task) {
    session_.run([&] { task(*run_); });
  }

  const Run& run() const {
    session_.require_idle();
    return *run_;
  }
  Run& run() {
    session_.require_idle();
    return *run_;
  }
  const Simulation& simulation() const { return run().simulation(); }

 private:
  Deck load(const Source& source, DeckOptions changes) {
    if (const auto* path = std::get_if<fs::path>(&source)) {
      changes.keep_arrays = true;
      return load_case(*path, Unsupported::refuse, session_.monitor(), changes);
    }
    const Reservoir& reservoir = *std::get<const Reservoir*>(source);
    return generated_deck(to_case(reservoir, name_of(reservoir)), changes);
  }

  /// The options, with what calls back into Python tied to this object.
  RunOptions own(RunOptions options, const std::shared_ptr<const Case>& read) {
    options.monitor = session_.monitor();
    if (model_) {
      options.methods.proposer = [this, read](const Monitor& /*monitor*/) {
        return std::make_unique<CallableProposer>(model_.value(), session_, read);
      };
    }
    return options;
  }

  Session session_;
  std::optional<Callable> model_;
  std::optional<Run> run_;
};

DeckOptions changes_of(const std::map<std::string, ArrayLike>& arrays, Replacements includes,
                       std::map<std::string, std::string> texts) {
  DeckOptions changes{std::move(includes), std::move(texts)};
  for (const auto& [name, values] : arrays)
    changes.arrays[name] = Doubles(values, name.c_str()).vector();
  return changes;
}

void advance(Forecast& self, std::optional<double> days) {
  if (!days && self.run().finished()) return;
  self.work([&](Run& run) { days ? run.advance_by(*days * units::day) : run.advance(); });
}

using Limit = std::optional<double>;

void control(Forecast& self, std::string_view well, Limit rate, Limit oil, Limit water,
             Limit liquid, Limit reservoir, Limit bhp, std::optional<std::string> status,
             std::optional<bool> injector) {
  self.run().control(well, {rate, oil, water, liquid, reservoir, bhp, std::move(status), injector});
}

void add_well(Forecast& self, std::string name, const ArrayLike& cells, Limit diameter, double skin,
              std::string direction, std::string group, Limit rate, Limit oil, Limit water,
              Limit liquid, Limit reservoir, Limit bhp, std::optional<std::string> status,
              bool injector) {
  NewWell well{std::move(name), {}, diameter, skin, std::move(direction), std::move(group)};
  const std::vector<Index> places = indices(cells, "cells", 3);
  for (std::size_t at = 0; at < places.size(); at += 3)
    well.cells.push_back({places[at], places[at + 1], places[at + 2]});
  self.run().add_well(well,
                      {rate, oil, water, liquid, reservoir, bhp, std::move(status), injector});
}

auto wells_of(Forecast& self) {
  std::vector<std::tuple<nb::str, bool, std::string_view, std::array<double, 10>>> rows;
  for (const WellView& well : self.run().wells())
    rows.emplace_back(text(well.name), well.injector, well.status, well.values);
  return rows;
}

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

Array<Index> cells_of(const Forecast& self) {
  const Grid& grid = self.simulation().model().grid;
  if (!grid.layout) throw InputError("a generated case has no i, j and k");
  std::vector<Index> places;
  for (Index cell = 0; cell < grid.cell_count(); ++cell) {
    for (const Index place : grid.layout->ijk(cell)) places.push_back(place);
  }
  return to_array(std::move(places), 3);
}

/// The options of a run that goes on from a state file, as it was solved until then.
RunOptions read_state(const fs::path& path) {
  RunOptions options;
  options.saved = Session().result_of([&] { return std::make_shared<const SavedRun>(path); });
  static_cast<RunChoices&>(options) = options.saved->choices;
  return options;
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
      .def_rw("strict", &RunOptions::strict)
      .def_rw("proposal", &RunOptions::proposal)
      .def_rw("preconditioner", &RunOptions::preconditioner)
      .def_rw("model", &RunOptions::model)
      .def_rw("output", &RunOptions::output)
      .def_rw("report", &RunOptions::report);
  module.def("read_state", read_state, "path"_a);

  const nb::class_<DeckOptions> opaque(module, "DeckOptions");
  module.def("deck_options", changes_of, "arrays"_a, "includes"_a, "texts"_a);
  module.attr("WELL_VALUES") = std::vector(WellView::names.begin(), WellView::names.end());

  constexpr auto fresh = nb::rv_policy::automatic;  // These arrays own their memory.
  nb::class_<Forecast>(module, "Forecast")
      .def(nb::init<const Source&, RunOptions, const DeckOptions&, std::optional<Callable>, int,
                    Progress>(),
           "case"_a, "options"_a, "changes"_a, "proposal"_a.none(), "threads"_a,
           "progress"_a.none())
      .def(nb::init<const Forecast&>(), "parent"_a)
      .def("advance", advance, "days"_a = nb::none(),
           "Runs to the next report date, or for that many days. The summary gets a row for each\n"
           "report date on the way, and one for the end.")
      .def(
          "finish", [](Forecast& self) { self.work([](Run& run) { run.finish(); }); },
          "Runs to the last report date.")
      .def("control", control, "well"_a, nb::kw_only(), "rate"_a = nb::none(), "oil"_a = nb::none(),
           "water"_a = nb::none(), "liquid"_a = nb::none(), "reservoir"_a = nb::none(),
           "bhp"_a = nb::none(), "status"_a = nb::none(), "injector"_a = nb::none(),
           "Changes a well's limits, in the deck's units, or its status: open, stop or shut.\n\n"
           "What is not given stays as it is, and math.inf lifts a rate limit. `rate` is that of "
           "the\n"
           "water injected or the liquid produced. Each change holds until another call, or a "
           "keyword\n"
           "of the deck, sets the same thing.")
      .def("add_well", add_well, "name"_a, "cells"_a, nb::kw_only(), "diameter"_a = nb::none(),
           "skin"_a = 0.0, "direction"_a = "z", "group"_a = "FIELD", "rate"_a = nb::none(),
           "oil"_a = nb::none(), "water"_a = nb::none(), "liquid"_a = nb::none(),
           "reservoir"_a = nb::none(), "bhp"_a = nb::none(), "status"_a = nb::none(),
           "injector"_a = false,
           "Drills a well through cells, given as rows of i, j and k counted from 0, from heel to\n"
           "toe. It needs a rate or a bhp, as in `control`.")
      .def(
          "save",
          [](Forecast& self, const fs::path& path) {
            self.work([&](Run& run) { run.save(path); });
          },
          "path"_a,
          "Writes a state file, from which Run(case, state=path) goes on to the same bits.")
      .def(
          "array",
          [](const Forecast& self, std::string_view name) {
            return to_array(self.run().array(name));
          },
          "name"_a,
          "A cell array such as PERMX, TRANX or SWAT: for each active cell, in the deck's units.")
      .def_prop_ro("finished", [](const Forecast& self) { return self.run().finished(); })
      .def_prop_ro(
          "days", [](const Forecast& self) { return self.simulation().state().time / units::day; },
          "The time since the start.")
      .def_prop_ro(
          "pressure", [](const Forecast& self) { return to_array(self.run().array("PRESSURE")); },
          fresh, "In each active cell now, in the deck's unit.")
      .def_prop_ro(
          "saturation",
          [](const Forecast& self) { return to_array(self.simulation().state().saturation); },
          fresh, "Of water in each active cell now.")
      .def_prop_ro("ijk", cells_of, fresh, "The place of each active cell, counted from 0.")
      .def("_wells", wells_of)
      .def("_summary_size",
           [](const Forecast& self) {
             const SummaryHistory& history = self.run().summary().history();
             return std::tuple(history.times.size(), history.vectors.size());
           })
      .def("_vectors", vectors_of)
      .def("_dates", [](const Forecast& self) { return self.run().summary().dates(); })
      .def("_steps", steps_of)
      .def("__str__", [](const Forecast& self) { return text(self.run().closing_summary()); });
  module.def("check", check, "deck"_a);
}

}  // namespace porograph::python
