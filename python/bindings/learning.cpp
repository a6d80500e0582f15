#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "learning/audit/command.hpp"
#include "learning/study/study.hpp"
#include "learning/train/training.hpp"
#include "sample.hpp"
#include "session.hpp"

namespace porograph::python {
namespace {

namespace fs = std::filesystem;

class Network {
 public:
  explicit Network(const std::optional<fs::path>& path)
      : surrogate_(network_surrogate(path.value_or(""))) {}

  std::map<std::string, Array<double>> operator()(const Sample& sample) {
    audit::Prediction answer;
    {
      const nb::gil_scoped_release unlock;
      const std::lock_guard lock(mutex_);
      answer = surrogate_(*sample.question);
    }
    return {{"pressure", to_array(std::move(answer.pressure))},
            {"flux", to_array(std::move(answer.flux))}};
  }

 private:
  audit::Surrogate surrogate_;
  std::mutex mutex_;
};

template <class Value>
void bind_plan_option(nb::class_<TrainingRequest>& request, const char* name,
                      Value TrainingPlan::*field) {
  request.def_prop_rw(
      name, [field](const TrainingRequest& self) { return self.plan.*field; },
      [field](TrainingRequest& self, Value value) { self.plan.*field = value; });
}

void bind_training(nb::module_& module) {
  nb::class_<TrainingRequest> request(module, "TrainingOptions");
  request.def(nb::init<>())
      .def_rw("output", &TrainingRequest::output)
      .def_rw("network", &TrainingRequest::network)
      .def_rw("width", &TrainingRequest::width)
      .def_rw("members", &TrainingRequest::members)
      .def_rw("files", &TrainingRequest::files)
      .def_rw("suite", &TrainingRequest::suite)
      .def_rw("reservoirs", &TrainingRequest::reservoirs)
      .def_rw("cells", &TrainingRequest::cells)
      .def_rw("states", &TrainingRequest::states)
      .def_rw("grouping", &TrainingRequest::grouping)
      .def_rw("start", &TrainingRequest::start)
      .def_rw("resume", &TrainingRequest::resume);
  bind_plan_option(request, "updates", &TrainingPlan::updates);
  bind_plan_option(request, "batch", &TrainingPlan::batch);
  bind_plan_option(request, "learning_rate", &TrainingPlan::learning_rate);
  bind_plan_option(request, "seed", &TrainingPlan::seed);

  nb::class_<TrainingReport>(module, "TrainingReport", "Errors are of the raw predictions.")
      .def_ro("network", &TrainingReport::network)
      .def_ro("parameters", &TrainingReport::parameters)
      .def_ro("training_reservoirs", &TrainingReport::training_reservoirs)
      .def_ro("validation_reservoirs", &TrainingReport::validation_reservoirs)
      .def_ro("first_update", &TrainingReport::first_update)
      .def_ro("best_update", &TrainingReport::best_update)
      .def_ro("validation_loss", &TrainingReport::validation_loss)
      .def_ro("pressure_error", &TrainingReport::pressure_error)
      .def_ro("flux_error", &TrainingReport::flux_error);
  module.def(
      "train",
      [](const TrainingRequest& options, int threads, Progress progress) {
        Session session(threads, std::move(progress));
        return session.result_of([&] { return train_network(options, session.monitor()); });
      },
      "options"_a, "threads"_a, "progress"_a.none());
}

auto study(const StudyRequest& request, int threads, Progress progress) {
  Session session(threads, std::move(progress));
  const auto outcome = session.result_of([&] { return run_study(request, session.monitor()); });
  using Text = std::string;
  std::vector<std::tuple<Text, Text, Text, Text, double, double, double, int, double>> rows;
  rows.reserve(outcome.results.size());
  for (const auto& [study, case_name, method, metric, estimate, paper] : outcome.results) {
    rows.emplace_back(study, case_name, method, metric, estimate.value, estimate.low, estimate.high,
                      estimate.count, paper);
  }
  return rows;
}

void bind_study(nb::module_& module) {
  nb::class_<StudyRequest>(module, "StudyOptions")
      .def(nb::init<>())
      .def_rw("name", &StudyRequest::name)
      .def_rw("output", &StudyRequest::output)
      .def_rw("seed", &StudyRequest::seed)
      .def_rw("decks", &StudyRequest::decks)
      .def_rw("models", &StudyRequest::models)
      .def_rw("large_cells", &StudyRequest::large_cells)
      .def_rw("reservoirs", &StudyRequest::reservoirs)
      .def_rw("steps", &StudyRequest::steps)
      .def_rw("replicates", &StudyRequest::replicates)
      .def_rw("training_reservoirs", &StudyRequest::training_reservoirs)
      .def_rw("training_seeds", &StudyRequest::training_seeds)
      .def_rw("updates", &StudyRequest::updates)
      .def_rw("scale_seeds", &StudyRequest::scale_seeds)
      .def_rw("scale_updates", &StudyRequest::scale_updates)
      .def_rw("sizes", &StudyRequest::sizes)
      .def_rw("connectivity_reservoirs", &StudyRequest::connectivity_reservoirs)
      .def_rw("tolerances", &StudyRequest::tolerances);
  module.def("study", study, "options"_a, "threads"_a, "progress"_a.none());
}

}  // namespace

void bind_learning(nb::module_& module) {
  nb::class_<Network>(module, "Network", "The paper's graph network, trained.")
      .def(nb::init<const std::optional<fs::path>&>(), "path"_a = nb::none())
      .def("__call__", &Network::operator(), "sample"_a, "Predicts the pressure and the flux.");
  bind_training(module);
  bind_study(module);
}

}  // namespace porograph::python
