#include "connectivity/tables.hpp"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "connectivity/ranking.hpp"

namespace porograph {
namespace {

using connectivity::Pairs;
using connectivity::undefined;
using report::Table;

double ratio(double part, double whole) {
  return whole > 0.0 ? part / whole : undefined;
}

void add_measure(Table& table, const DateConnectivity& date, const char* measure, double horizon,
                 const Pairs& pairs, double unit = 1.0) {
  for (std::size_t a = 0; a < pairs.injectors; ++a) {
    for (std::size_t b = 0; b < pairs.producers; ++b) {
      table.rows.push_back({date.date, date.injectors[a].name, date.producers[b].name, measure,
                            horizon, pairs(a, b) / unit});
    }
  }
}

Table measures_table(const Connectivity& result) {
  Table table{.header = {"date", "injector", "producer", "measure", "horizon_pvi", "value"}};
  for (const DateConnectivity& date : result.dates) {
    if (date.hydraulic) add_measure(table, date, "hydraulic", undefined, date.hydraulic->share);
    if (date.steady) add_measure(table, date, "steady", undefined, date.steady->rate.row_shares());
    if (!date.tracer) continue;
    for (const auto& horizon : date.tracer->horizons) {
      add_measure(table, date, "tracer", horizon.pore_volumes, horizon.share);
    }
    add_measure(table, date, "breakthrough_days", undefined, date.tracer->breakthrough, units::day);
  }
  return table;
}

/// The case's units, for columns whose names end in them.
struct Columns {
  explicit Columns(const UnitSystem& units)
      : units(units),
        volume(units.reservoir_volume.size),
        rate(volume / units::day),
        surface_rate(rate_unit(units)) {}

  std::string volume_of(std::string_view name) const {
    return fmt::format("{}_{}", name, units.reservoir_volume.label);
  }
  std::string rate_of(std::string_view name) const { return volume_of(name) + "_per_day"; }
  std::string surface_rate_of(std::string_view name) const {
    return fmt::format("{}_{}_per_day", name, units.surface_volume.label);
  }

  const UnitSystem& units;
  double volume, rate, surface_rate;
};

Table pairs_table(const Connectivity& result) {
  const Columns in(result.units);
  Table table{.header = {"date", "injector", "producer", "hydraulic", "hydraulic_bound",
                         in.rate_of("rate"), "share_of_injector", "share_of_producer",
                         in.volume_of("pore_volume"), "mean_travel_days",
                         in.surface_rate_of("oil")}};
  for (const DateConnectivity& date : result.dates) {
    for (std::size_t a = 0; a < date.injectors.size(); ++a) {
      for (std::size_t b = 0; b < date.producers.size(); ++b) {
        auto& row = table.rows.emplace_back(table.header.size(), undefined);
        row[0] = date.date, row[1] = date.injectors[a].name, row[2] = date.producers[b].name;
        if (date.hydraulic)
          row[3] = date.hydraulic->share(a, b), row[4] = date.hydraulic->bound(a, b);
        if (!date.steady) continue;
        const double rate = date.steady->rate(a, b);
        const double volume = date.steady->volume(a, b);
        std::ranges::copy(
            std::array{rate / in.rate, ratio(rate, date.steady->injectors.rate[a]),
                       ratio(rate, date.steady->producers.rate[b]), volume / in.volume,
                       ratio(volume, rate) / units::day, date.oil_rate(a, b) / in.surface_rate},
            row.begin() + 5);
      }
    }
  }
  return table;
}

Table wells_table(const Connectivity& result) {
  const Columns in(result.units);
  Table table{.header = {"date", "well", "number", "role", in.rate_of("rate"),
                         in.rate_of("allocated"), in.rate_of("unallocated"),
                         in.rate_of("crossflow"), in.volume_of("pore_volume"),
                         in.surface_rate_of("oil"), in.surface_rate_of("water"), "oil_per_water"}};
  for (const DateConnectivity& date : result.dates) {
    const auto add = [&](const ConnectedWell& well, const char* role, double allocated,
                         double volume, double oil_per_water) {
      const double water = well.injector ? well.water_injected : well.produced.water;
      table.rows.push_back(
          {date.date, well.name, well.number + 1.0, role, well.rate / in.rate, allocated / in.rate,
           (well.rate - allocated) / in.rate, well.crossflow / in.rate, volume / in.volume,
           well.produced.oil / in.surface_rate, water / in.surface_rate, oil_per_water});
    };
    const auto& steady = date.steady;
    for (std::size_t a = 0; a < date.injectors.size(); ++a) {
      add(date.injectors[a], "injector", steady ? steady->rate.row_sum(a) : undefined,
          steady ? steady->injectors.volume[a] : undefined,
          steady ? date.oil_per_water(a) : undefined);
    }
    for (std::size_t b = 0; b < date.producers.size(); ++b) {
      add(date.producers[b], "producer", steady ? steady->rate.column_sum(b) : undefined,
          steady ? steady->producers.volume[b] : undefined, undefined);
    }
    for (const ConnectedWell& well : date.stopped)
      add(well, "stopped", undefined, undefined, undefined);
  }
  return table;
}

Table rankings_table(const Connectivity& result) {
  Table table{.header = {"date", "injector", "horizon_pvi", "unrecovered", "rank_correlation",
                         "strongest_hydraulic", "strongest_tracer", "agree"}};
  for (const DateConnectivity& date : result.dates) {
    const auto add = [&](std::size_t a, double horizon, double unrecovered, const Pairs& shares) {
      const Ranking ranking = compare_rankings(date, a, shares);
      table.rows.push_back({date.date, date.injectors[a].name, horizon, unrecovered,
                            ranking.correlation, ranking.by_pressure, ranking.by_fluid,
                            ranking.agree});
    };
    const Pairs steady = date.steady ? date.steady->rate.row_shares() : Pairs();
    for (std::size_t a = 0; a < date.injectors.size(); ++a) {
      if (date.tracer) {
        for (const auto& [horizon, shares, unrecovered] : date.tracer->horizons)
          add(a, horizon, unrecovered[a], shares);
      }
      if (!date.steady) continue;
      add(a, undefined, 1.0 - ratio(date.steady->rate.row_sum(a), date.steady->injectors.rate[a]),
          steady);
    }
  }
  return table;
}

Table field_table(const Connectivity& result) {
  const Columns in(result.units);
  Table table{.header = {"date", "basis", in.volume_of("pore_volume"), in.volume_of("unswept"),
                         in.volume_of("undrained"), "lorenz", "sweep_at_1_pvi", "days_per_pvi",
                         "tracer_mass_error"}};
  for (const DateConnectivity& date : result.dates) {
    auto& row = table.rows.emplace_back(table.header.size(), undefined);
    row[0] = date.date, row[1] = date.basis;
    if (date.tracer)
      row[7] = date.tracer->pore_volume_time / units::day, row[8] = date.tracer->mass_error;
    if (!date.steady) continue;
    const auto& steady = *date.steady;
    std::ranges::copy(
        std::array{steady.pore_volume / in.volume, steady.injectors.unreached_volume / in.volume,
                   steady.producers.unreached_volume / in.volume, steady.capacity.lorenz,
                   steady.capacity.sweep_at(1.0)},
        row.begin() + 2);
  }
  return table;
}

Table capacity_table(const Connectivity& result) {
  Table table{.header = {"date", "storage_capacity", "flow_capacity", "pvi", "sweep_efficiency"}};
  for (const DateConnectivity& date : result.dates) {
    if (!date.steady) continue;
    const connectivity::CapacityCurve& curve = date.steady->capacity;
    for (std::size_t n = 0; n < curve.flow.size(); ++n) {
      table.rows.push_back({date.date, curve.storage[n], curve.flow[n],
                            curve.pore_volumes_injected[n], curve.sweep[n]});
    }
  }
  return table;
}

}  // namespace

Ranking compare_rankings(const DateConnectivity& date, std::size_t injector, const Pairs& fluid) {
  // Shares are ranked to this resolution, so that rounding does not part equal ones.
  static constexpr double resolution = 1e-5;
  const auto rounded = [&](std::span<const double> row) {
    std::vector<double> values(row.begin(), row.end());
    for (double& value : values) value = std::round(value / resolution);
    return values;
  };
  const auto leaders = [&](std::span<const double> row) {
    std::vector<std::string_view> names;
    for (const std::size_t b : connectivity::strongest(row, 1.0))
      names.push_back(date.producers[b].name);
    return fmt::format("{}", fmt::join(names, " & "));
  };
  const std::vector<double> carried = rounded(fluid.row(injector));
  const std::vector<double> felt = date.hydraulic ? rounded(date.hydraulic->share.row(injector))
                                                  : std::vector<double>(carried.size(), undefined);
  return {leaders(felt), leaders(carried), connectivity::rank_correlation(felt, carried),
          connectivity::top_agreement(felt, carried, 1.0)};
}

std::vector<Connectivity::NamedTable> Connectivity::tables() const {
  std::vector<NamedTable> all;
  all.push_back({"connectivity", measures_table(*this)});
  all.push_back({"pairs", pairs_table(*this)});
  all.push_back({"wells", wells_table(*this)});
  all.push_back({"rankings", rankings_table(*this)});
  all.push_back({"field", field_table(*this)});
  all.push_back({"flow_capacity", capacity_table(*this)});
  return all;
}

}  // namespace porograph
