#include "results/finished_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <opm/output/eclipse/VectorItems/connection.hpp>
#include <opm/output/eclipse/VectorItems/intehead.hpp>
#include <opm/output/eclipse/VectorItems/well.hpp>

#include "core/error.hpp"
#include "core/vectors.hpp"
#include "numerics/solver/pressure_solver.hpp"
#include "results/stored_fluids.hpp"
#include "results/stored_grid.hpp"

namespace porograph {
namespace {

namespace items = Opm::RestartIO::Helpers::VectorItems;
namespace fs = std::filesystem;

constexpr std::array phase_names{"WAT", "OIL", "GAS"};
/// Balancing moves what is left over into the storage that a month of liquid expansion offers.
constexpr double storage_per_volume = 1e-5 / units::bar / (30.0 * units::day);

std::string upper_case(std::string text) {
  for (char& letter : text)
    letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  return text;
}

/// CASE.EGRID has CASE.INIT beside it, and the formatted CASE.FEGRID has CASE.FINIT.
fs::path beside(fs::path path, std::string kind) {
  const std::string extension = path.extension().string();
  if (upper_case(extension).starts_with(".F")) kind.insert(kind.begin(), 'F');
  if (extension != upper_case(extension)) {
    for (char& letter : kind) letter = static_cast<char>(std::tolower(letter));
  }
  return path.replace_extension(kind);
}

/// Each date of CASE.UNRST, or else of CASE.X0000 and its successors, twice: one to keep with
/// nothing loaded, and one to read the headers from.
std::vector<std::pair<ResultArrays, ResultArrays>> restart_dates(const fs::path& path) {
  std::vector<std::pair<ResultArrays, ResultArrays>> dates;
  const fs::path unified = beside(path, "UNRST");
  for (int report = 0; report <= 9999 && !fs::exists(unified); ++report) {
    const fs::path single = fs::path(path).replace_extension(fmt::format("X{:04}", report));
    if (!fs::exists(single)) continue;
    const ResultArrays date(single);
    dates.emplace_back(date, date.fresh());
  }
  if (!dates.empty()) return dates;
  const ResultArrays all(unified);
  const std::vector<ResultArrays> read = all.fresh().split_at("SEQNUM");
  for (const ResultArrays& date : all.split_at("SEQNUM"))
    dates.emplace_back(date, read[dates.size()]);
  return dates;
}

struct StoredWell {
  struct Perforation {
    Index cell;
    double factor;  ///< In the file's units, as are the rates, positive into the well.
    CellFluids::ByPhase surface;  ///< While it flows.
    double reservoir;             ///< Zero if it was not stored.
  };
  FlowSnapshot::Well summary;
  double efficiency = 1.0;
  std::vector<Perforation> perforations;
};

std::vector<StoredWell> stored_wells(const ResultArrays& date, const StoredGrid& stored,
                                     const UnitSystem& units) {
  using namespace items;
  const std::vector<double> header = date.header();
  const double count = std::max(header[NWELLS], 0.0);
  const double slots = std::max(header[NCWMAX], 0.0);
  const Records iwel(date, "IWEL", count, header[NIWELZ], IWell::Status);
  const Records swel(date, "SWEL", count, header[NSWELZ], SWell::EfficiencyFactor1);
  const Records icon(date, "ICON", count * slots, header[NICONZ], IConn::ConnStat);
  const Records scon(date, "SCON", count * slots, header[NSCONZ], SConn::ConnTrans);
  const Records xcon(date, "XCON", count * slots, header[NXCONZ], XConn::ResVRate);

  std::vector<StoredWell> wells(static_cast<std::size_t>(count));
  for (std::size_t w = 0; w < wells.size(); ++w) {
    auto& [summary, efficiency, perforations] = wells[w];
    summary.injector = iwel(w, IWell::WType) != 1.0;
    if (iwel(w, IWell::Status) < 0.0) continue;
    summary.open = iwel(w, IWell::Status) > 0.0;
    summary.on_pressure = iwel(w, IWell::ActWCtrl) == int{IWell::Value::BHP};
    if (swel(w, SWell::EfficiencyFactor1) > 0.0) efficiency = swel(w, SWell::EfficiencyFactor1);
    Phases net;
    for (int n = 0; n < std::min(iwel(w, IWell::NConn), slots); ++n) {
      const std::size_t c = w * static_cast<std::size_t>(slots) + n;
      const Index cell =
          stored.cell_at(icon(c, IConn::CellI) - 1 +
                         stored.size[0] * (icon(c, IConn::CellJ) - 1 +
                                           stored.size[1] * (icon(c, IConn::CellK) - 1)));
      if (cell == no_index || icon(c, IConn::ConnStat) <= 0.0) continue;
      perforations.push_back(
          {cell,
           std::max(scon(c, SConn::ConnTrans), 0.0),
           {xcon(c, XConn::WaterRate), xcon(c, XConn::OilRate), xcon(c, XConn::GasRate)},
           xcon(c, XConn::ResVRate)});
      summary.cells.push_back(cell);
      net += Phases{xcon(c, XConn::WaterRate), xcon(c, XConn::OilRate)};
    }
    net = efficiency * rate_unit(units) * net;
    if (summary.injector) summary.water_injected = std::max(-net.water, 0.0);
    if (!summary.injector) summary.produced = {std::max(net.water, 0.0), std::max(net.oil, 0.0)};
  }
  return wells;
}

}  // namespace

class FinishedRun::Implementation {
 public:
  Implementation(const fs::path& path, const Monitor& monitor)
      : init_(ResultArrays(beside(path, "INIT"))),
        model_(std::make_shared<Case>()),
        stored_(ResultArrays(beside(path, "EGRID")), init_.fresh(), init_.units()) {
    model_->name = path.stem().string();
    model_->units = init_.units();
    model_->start = init_.date();
    model_->grid = std::move(stored_.grid);

    for (const auto& [untouched, date] : restart_dates(path)) {
      const double time = date.numbers("DOUBHEAD", 1)[0] * units::day;
      if (time <= 0.0 || !date.has("XCON")) continue;
      dates_.push_back(untouched);
      model_->schedule.periods.emplace_back().end = time;
      std::vector<std::string>& known = model_->schedule.well_names;
      std::vector<Index>& numbers = well_numbers_.emplace_back();
      const std::vector<double> header = date.header();
      for (const std::string& name :
           date.names("ZWEL", header[items::NWELLS], header[items::NZWELZ])) {
        numbers.push_back(static_cast<Index>(std::ranges::find(known, name) - known.begin()));
        if (numbers.back() == std::ssize(known)) known.push_back(name);
      }
    }
    if (dates_.empty()) {
      throw InputError(beside(path, "UNRST").string() +
                       ": no date after the start has the wells' completion rates (XCON). Ask for "
                       "restart dates with RPTRST BASIC=2, without NORST=2");
    }
    if (!has_fluid_tables(init_)) {
      monitor.warn("the INIT file has no fluid tables, so every cell is given the same mobility");
    }
  }

  std::shared_ptr<const Case> model() const { return model_; }
  const GridDescription& description() const { return stored_.description; }

  FlowSnapshot flow(std::size_t period, double tolerance) const {
    const ResultArrays date = dates_.at(period).fresh();
    const Grid& grid = model_->grid;
    if (std::ssize(date.numbers("PRESSURE")) != grid.cell_count()) {
      date.fail("its cells are not those of the EGRID file. Are both from one run?");
    }
    const std::vector<CellFluids> fluids = cell_fluids(init_.fresh(), date, *model_);
    FlowSnapshot flow;
    flow.pore_volume = to_vector(grid.pore_volume);
    if (date.has("SWAT")) flow.saturation = date.numbers("SWAT", grid.cell_count());

    LargeVector<double> conductance;
    for (std::size_t face = 0; face < grid.faces.size(); ++face) {
      const auto [mobility, flux] = darcy(face, fluids);
      conductance.push_back(grid.transmissibility[face] * mobility);
      flow.flux.push_back(grid.transmissibility[face] * flux);
    }
    std::vector<Edge> edges(grid.faces.begin(), grid.faces.end());
    add_wells(period, date, fluids, flow, edges, conductance);
    flow.system = PressureSystem(
        std::make_shared<Graph>(grid.cell_count() + static_cast<Index>(flow.wells.size()), edges));
    flow.system.conductance = std::move(conductance);

    if (take_stored_flux(date, "FLR", fluids, flow.flux)) {
      flow.basis = "the run's stored reservoir fluxes";
    } else if (take_stored_flux(date, "FLO", fluids, flow.flux)) {
      flow.basis = "the run's stored surface fluxes, taken to reservoir conditions";
    } else {
      balance(flow, tolerance);
      flow.basis =
          has_fluid_tables(init_)
              ? "fluxes from the run's pressures and saturations, balanced against its well rates"
              : "single-phase fluxes from the run's well rates";
    }
    return flow;
  }

 private:
  /// The total mobility at a face and the flux through it, for a transmissibility of 1.
  std::pair<double, double> darcy(std::size_t face, std::span<const CellFluids> fluids) const {
    const auto [from, to] = model_->grid.faces[face];
    const double fall =
        fall_between(units::gravity, model_->grid.depth[to] - model_->grid.depth[from]);
    const double drop = fluids[from].pressure - fluids[to].pressure;
    double total = 0.0, flux = 0.0;
    for (int phase = 0; phase < 3; ++phase) {
      const PhaseFlow flow =
          phase_flow(drop, fall, fluids[from].phases[phase], fluids[to].phases[phase]);
      total += flow.mobility;
      flux += flow.mobility * (drop + flow.drive);
    }
    // At a sharp contact neither phase is mobile upstream, and yet a disturbance passes.
    if (total == 0.0) total = std::min(fluids[from].total_mobility(), fluids[to].total_mobility());
    return {total, flux};
  }

  void add_wells(std::size_t period, const ResultArrays& date, std::span<const CellFluids> fluids,
                 FlowSnapshot& flow, std::vector<Edge>& edges,
                 LargeVector<double>& conductance) const {
    const double rate_unit = model_->units.reservoir_volume.size / units::day;
    const double factor_unit = transmissibility_unit(model_->units);
    for (const std::string& name : model_->schedule.well_names)
      flow.wells.emplace_back().name = name;
    const std::vector<StoredWell> wells = stored_wells(date, stored_, model_->units);
    for (std::size_t n = 0; n < wells.size(); ++n) {
      const Index well = well_numbers_[period][n];
      flow.wells[well] = wells[n].summary;
      flow.wells[well].name = model_->schedule.well_names[well];
      for (const auto& [cell, factor, surface, reservoir] : wells[n].perforations) {
        const bool known = reservoir != 0.0 && !has_fluid_tables(init_);
        const double rate = known ? reservoir : fluids[cell].reservoir_volume(surface);
        edges.push_back({cell, model_->grid.cell_count() + well});
        conductance.push_back(wells[n].efficiency * factor * factor_unit *
                              fluids[cell].total_mobility());
        flow.flux.push_back(wells[n].efficiency * rate * rate_unit);
      }
    }
  }

  /// Reads FLRWATI+ and its kin, or FLOWATI+ and its kin, if the date has them.
  bool take_stored_flux(const ResultArrays& date, const std::string& prefix,
                        std::span<const CellFluids> fluids, std::span<double> flux) const {
    std::array<std::array<std::vector<double>, 3>, 4> arrays;
    bool found = false;
    for (int phase = 0; phase < 3; ++phase) {
      for (int kind = 0; kind < 4; ++kind) {
        const std::string name = fmt::format("{}{}{}+", prefix, phase_names[phase], "IJKN"[kind]);
        if (!date.has(name)) continue;
        arrays[kind][phase] = date.numbers(name);
        found = true;
      }
    }
    const auto covered = [&](const StoredGrid::Slot& slot) {
      return std::ranges::any_of(arrays[static_cast<int>(slot.kind)], [&](const auto& values) {
        return slot.place < std::ssize(values);
      });
    };
    if (!found || !std::ranges::all_of(stored_.slots, covered)) return false;

    for (std::size_t face = 0; face < stored_.slots.size(); ++face) {
      const auto [kind, place, sign] = stored_.slots[face];
      CellFluids::ByPhase rates{};
      for (int phase = 0; phase < 3; ++phase) {
        const std::vector<double>& values = arrays[static_cast<int>(kind)][phase];
        if (place < std::ssize(values)) rates[phase] = sign * values[place];
      }
      double rate = rates[0] + rates[1] + rates[2];
      const auto [from, to] = model_->grid.faces[face];
      if (prefix == "FLO") rate = fluids[rate >= 0.0 ? from : to].reservoir_volume(rates);
      flux[face] = rate * model_->units.reservoir_volume.size / units::day;
    }
    return true;
  }

  /// The least change to the faces' fluxes and to storage that balances every cell.
  void balance(FlowSnapshot& flow, double tolerance) const {
    const Grid& grid = model_->grid;
    PressureSystem system(std::make_shared<Graph>(grid.cell_count(), grid.faces));
    for (Index e = 0; e < system.edge_count(); ++e) {
      const double conductance = system.conductance[e] = flow.system.conductance[e];
      system.drive[e] = conductance > 0.0 ? flow.flux[e] / conductance : 0.0;
    }
    for (Index e = system.edge_count(); e < flow.system.edge_count(); ++e) {
      system.source[flow.system.graph->edges()[e].from] -= flow.flux[e];
    }
    for (Index cell = 0; cell < grid.cell_count(); ++cell) {
      system.storage[cell] = storage_per_volume * grid.pore_volume[cell];
    }
    system.flux_floor = 1e-3 * system.energy_norm(std::span(flow.flux).first(system.edge_count()));
    std::ranges::copy(PressureSolver().solve(system, tolerance).flux.edges(), flow.flux.begin());
  }

  ResultArrays init_;
  std::shared_ptr<Case> model_;
  StoredGrid stored_;
  std::vector<ResultArrays> dates_;
  std::vector<std::vector<Index>> well_numbers_;  ///< For each date and well in its arrays.
};

bool is_finished_run(const fs::path& path) {
  constexpr std::array kinds{".EGRID", ".INIT", ".UNRST", ".FEGRID", ".FINIT", ".FUNRST"};
  return std::ranges::count(kinds, upper_case(path.extension().string())) > 0;
}

FinishedRun::FinishedRun(const fs::path& path, const Monitor& monitor)
    : implementation_(std::make_unique<Implementation>(path, monitor)) {}

FinishedRun::~FinishedRun() = default;

std::shared_ptr<const Case> FinishedRun::model() const {
  return implementation_->model();
}

const GridDescription& FinishedRun::description() const {
  return implementation_->description();
}

FlowSnapshot FinishedRun::flow(std::size_t period, double tolerance) const {
  return implementation_->flow(period, tolerance);
}

}  // namespace porograph
