#pragma once

#include <span>
#include <vector>

#include "engine/reservoir_equations.hpp"
#include "engine/state.hpp"

namespace porograph {

/// One well as a node of the graph, with the limit that binds it. Flows are reservoir volumes as
/// the reservoir sees them, so with the efficiency in them, and are positive in the well's own
/// direction.
struct Well {
  enum class Mode {
    off,       ///< Exchanges nothing.
    idle,      ///< Nothing passes the surface, but layers may feed each other.
    rate,      ///< A free node with a source.
    pressure,  ///< A fixed node.
  };
  struct Perforation {
    Completion completion;
    Index edge = 0;
    bool blocked = false;      ///< To keep it from flowing backwards.
    double conductance = 0.0;  ///< When it is not blocked.
    double head = 0.0;         ///< Wellbore pressure less bottom-hole pressure.
    double flux = 0.0;         ///< From the cell to the well.
  };

  Index node = 0;
  const WellSettings* settings = nullptr;
  WellStatus status = WellStatus::shut;
  double efficiency = 1.0;
  std::vector<Perforation> perforations;

  Mode mode = Mode::off;
  int switches = 0;  ///< In this time step.
  double flow = 0.0;
  double potential = 0.0;  ///< The flow at the pressure limit, were the cells' pressures to stay.

  Phases yield;        ///< Surface volumes in each unit of flow.
  Phases yield_error;  ///< What transport last found, less what the cells' mobilities foretold.
  Phases mean_shrinkage{1.0, 1.0};  ///< At the field's mean pressure.

  double limit = unlimited;  ///< On the flow, from the tightest rate limit.
  WellControl limited_by = WellControl::none;
  double assembled_flow = 0.0;  ///< The source that the system holds, in rate mode.

  double direction() const { return settings->injector ? -1.0 : 1.0; }
  bool flowing() const { return mode == Mode::rate || mode == Mode::pressure; }
  /// How much of a kind of rate is in each unit of flow.
  double content(RateKind kind) const;

  /// Sets conductances, wellbore heads, yield and potential from the cells. `pressure` is by node.
  void evaluate(const Case& model, std::span<const CellFlow> cells,
                std::span<const double> pressure);
  void apply_own_limits();
  /// Picks a first mode from the potential.
  void choose_mode();
  void assemble(PressureSystem& system);
  /// Takes its flows from a solution.
  void observe(std::span<const double> flux);
  /// Switches mode, and blocks or frees perforations, as the solution demands. Says if it did.
  bool switch_controls(std::span<const double> pressure);
  /// The relative amount by which the flow misses the limit that binds it.
  double miss() const;
};

/// The four limits of a set, with what each measures.
struct KindOfLimit {
  double RateLimits::*limit;
  RateKind kind;
  WellControl control;
};
inline constexpr KindOfLimit kinds_of_limit[] = {
    {&RateLimits::oil, RateKind::oil, WellControl::oil},
    {&RateLimits::water, RateKind::water, WellControl::water},
    {&RateLimits::liquid, RateKind::liquid, WellControl::liquid},
    {&RateLimits::reservoir, RateKind::reservoir, WellControl::reservoir}};

}  // namespace porograph
