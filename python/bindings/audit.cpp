#include "learning/audit/command.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "sample.hpp"
#include "session.hpp"

namespace porograph::python {
namespace {

namespace fs = std::filesystem;
using audit::Audit;
using audit::Dataset;

void add_callable(Audit& self, const Dataset& dataset, const Callable& model, int threads,
                  Progress progress) {
  Session session(threads, std::move(progress));
  const auto encoders = std::make_shared<Encoders>();
  const audit::Surrogate surrogate = [&](const audit::Question& question) {
    audit::Prediction prediction;
    session.call([&] { prediction = predict(model, question, encoders); });
    return prediction;
  };
  session.run([&] { self.add(dataset, surrogate, true, session.monitor()); });
}

void add_stored(Audit& self, const Dataset& dataset, std::size_t case_count,
                const std::vector<fs::path>& predictions, int threads, Progress progress) {
  Session session(threads, std::move(progress));
  session.run([&] { audit_stored(self, dataset, case_count, predictions, session.monitor()); });
}

}  // namespace

void bind_audit(nb::module_& module) {
  nb::class_<Audit>(module, "Audit")
      .def(nb::init<const audit::Limits&>(), "limits"_a)
      .def("add_callable", add_callable, "history"_a, "model"_a, "threads"_a, "progress"_a.none())
      .def("add_stored", add_stored, "history"_a, "case_count"_a, "predictions"_a, "threads"_a,
           "progress"_a.none())
      .def("text", [](const Audit& self) { return text(self.text()); })
      .def("json", &Audit::json)
      .def("write", write_audit, "folder"_a);
}

}  // namespace porograph::python
