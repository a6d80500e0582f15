#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "core/monitor.hpp"
#include "model/case.hpp"
#include "model/description.hpp"
#include "numerics/graph/pressure_system.hpp"

namespace porograph {

/// The flow at one date. Nodes are the cells and then the wells; edges are the faces and then the
/// perforations, each from cell to well. Rates are averages over uptime and downtime.
struct FlowSnapshot {
  struct Well {
    std::string name{};
    bool open = false;  ///< Neither shut nor stopped.
    bool injector = false;
    bool on_pressure = false;     ///< Rather than on a rate.
    Phases produced;              ///< Surface m^3/s.
    double water_injected = 0.0;  ///< Surface m^3/s.
    std::vector<Index> cells{};   ///< Of its open perforations.
  };

  PressureSystem system;     ///< For its graph and conductances.
  std::vector<double> flux;  ///< Reservoir m^3/s.
  std::vector<double> pore_volume;
  std::vector<double> saturation;  ///< Of water; may be empty.
  std::vector<Well> wells;
  std::string basis;  ///< Where the flux comes from, in words.
};

/// Whether a path names a simulator's results rather than its input.
bool is_finished_run(const std::filesystem::path& path);

/// The EGRID, INIT and UNRST files of any simulator's black-oil run. Throws InputError.
class FinishedRun {
 public:
  explicit FinishedRun(const std::filesystem::path& path, const Monitor& monitor = {});
  ~FinishedRun();

  /// The grid, units and well names, with one period for each restart date that has well rates.
  std::shared_ptr<const Case> model() const;
  const GridDescription& description() const;

  /// The stored fluxes at the end of a period, or else Darcy's law on the stored pressures and
  /// saturations, balanced against the stored well rates to `tolerance`.
  FlowSnapshot flow(std::size_t period, double tolerance) const;

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace porograph
