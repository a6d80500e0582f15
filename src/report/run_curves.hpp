#pragma once

#include <optional>
#include <vector>

#include "engine/simulation.hpp"
#include "report/page.hpp"

namespace porograph {

/// The curves and the certificates of a run, for any page. Of many dates it keeps a selection.
class RunCurves {
 public:
  /// For a simulation that outlives this.
  explicit RunCurves(const Simulation& simulation);

  /// At each report date.
  void record();
  void add_curves(report::Page& page) const;
  void add_certificates(report::Page& page) const;

  /// The first time recorded, in seconds, at which the field gives more water than oil.
  std::optional<double> first_wet_time() const;

 private:
  /// In the case's units. Rates of the field count downtime; those of a well do not.
  struct Curves {
    std::vector<double> oil, water, injection, water_cut, pressure;
    void add(Phases produced, double injected, double pressure, const UnitSystem& units);
  };

  void add_well_curves(report::Page& page) const;

  const Simulation& simulation_;
  const Case& model_;
  double initial_oil_;
  std::vector<double> days_;
  std::vector<double> recovery_;
  Curves field_;
  std::vector<Curves> wells_;
};

/// Whether item `n` of `count` is among `most` that are spread evenly from the first to the last.
bool is_sampled(std::size_t n, std::size_t count, std::size_t most);

}  // namespace porograph
