#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "ensemble/results.hpp"
#include "learning/generate/load.hpp"
#include "learning/networks/methods.hpp"
#include "session.hpp"

namespace porograph::python {
namespace {

using Paths = std::vector<std::filesystem::path>;
using Includes = std::map<std::string, Paths>;

constexpr MemberTools tools{load_case, choose_methods};

std::string_view view_of(const nb::bytes& bytes) {
  return {bytes.c_str(), bytes.size()};
}

nb::bytes bytes_of(std::string_view bytes) {
  return nb::bytes(bytes.data(), bytes.size());
}

class Plan {
 public:
  Plan(const Paths& decks, const Includes& includes, RunOptions options, bool member_files,
       int threads, Progress progress)
      : session_(threads, std::move(progress)), ensemble_(session_.result_of([&] {
          options.monitor = session_.monitor();
          return Ensemble(list_members(decks, includes), std::move(options), tools, member_files);
        })) {}

  void run() {
    session_.run_aside([&] { ensemble_.run(); });
  }

  std::map<std::size_t, nb::bytes> tasks() const {
    std::map<std::size_t, nb::bytes> tasks;
    for (const std::size_t m : ensemble_.pending()) tasks.emplace(m, bytes_of(ensemble_.task(m)));
    return tasks;
  }

  void record(std::size_t member, const nb::bytes& bytes) {
    auto result = MemberResult::parse(view_of(bytes));
    if (!result) return fail(member, "its worker has another version of Porograph");
    session_.run([&] { ensemble_.record(member, std::move(*result)); });
  }

  void fail(std::size_t member, const std::string& error) {
    session_.run([&] { ensemble_.record(member, {.error = error}); });
  }

  EnsembleResults results() {
    return session_.result_of([&] { return conclude(ensemble_); });
  }

 private:
  Session session_;
  Ensemble ensemble_;
};

nb::bytes run_task(const nb::bytes& task) {
  Session session(1);
  const std::string_view asked = view_of(task);
  return bytes_of(
      session.result_of([&] { return run_member(asked, tools, session.monitor()).bytes(); }));
}

/// A row of min, p90, p50, p10, max, mean and n for each.
Array<double> spread_table(std::span<const Spread> spreads) {
  std::vector<double> values;
  for (const auto& [least, p90, p50, p10, most, mean, count] : spreads) {
    values.insert(values.end(), {least, p90, p50, p10, most, mean, static_cast<double>(count)});
  }
  return to_array(std::move(values), 7);
}

auto members_of(const EnsembleResults& self) {
  std::vector<std::tuple<nb::str, nb::str, double, double>> rows;
  for (const auto& [name, error, seconds, worst_bound] : self.members) {
    rows.emplace_back(text(name), text(error), worst_bound, seconds);
  }
  return rows;
}

auto curves_of(const EnsembleResults& self) {
  std::vector<std::tuple<nb::str, nb::str, Array<double>, Array<double>>> rows;
  for (const auto& curve : self.curves) {
    rows.emplace_back(text(curve.key), text(curve.unit), to_array(curve.values, self.times.size()),
                      spread_table(curve.spread));
  }
  return rows;
}

auto links_of(const EnsembleResults& self) {
  std::vector<std::tuple<nb::str, nb::str, nb::str, Array<double>, Array<double>>> rows;
  for (const auto& link : self.links) {
    rows.emplace_back(text(link.injector), text(link.producer), text(link.measure),
                      to_array(link.shares), spread_table({&link.spread, 1}));
  }
  return rows;
}

}  // namespace

void bind_ensemble(nb::module_& module) {
  nb::class_<EnsembleResults>(module, "EnsembleResults")
      .def_ro("reused", &EnsembleResults::reused_count)
      .def("dates", &EnsembleResults::dates)
      .def("summary", [](const EnsembleResults& self) { return texts(self.summary()); })
      .def("members", members_of)
      .def("curves", curves_of)
      .def("links", links_of);
  nb::class_<Plan>(module, "EnsemblePlan")
      .def(nb::init<const Paths&, const Includes&, RunOptions, bool, int, Progress>(), "decks"_a,
           "includes"_a, "options"_a, "member_files"_a, "threads"_a, "progress"_a.none())
      .def("run", &Plan::run)
      .def("tasks", &Plan::tasks)
      .def("record", &Plan::record, "member"_a, "result"_a)
      .def("fail", &Plan::fail, "member"_a, "error"_a)
      .def("results", &Plan::results);
  module.def("run_member", run_task, "task"_a);
}

}  // namespace porograph::python
