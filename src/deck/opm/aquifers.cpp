#include <fmt/core.h>

#include <opm/input/eclipse/EclipseState/Aquifer/Aquancon.hpp>
#include <opm/input/eclipse/EclipseState/Aquifer/AquiferCT.hpp>
#include <opm/input/eclipse/EclipseState/Aquifer/Aquifetp.hpp>
#include <opm/io/eclipse/ERst.hpp>
#include <opm/io/eclipse/RestartFileView.hpp>
#include <opm/io/eclipse/rst/aquifer.hpp>

#include "deck/opm/reservoir.hpp"

namespace porograph::deck {
namespace {

std::vector<Aquifer::Contact> contacts_of(int id, const Opm::Aquancon& connections,
                                          const Reservoir& reservoir) {
  std::vector<Aquifer::Contact> contacts;
  if (!connections.hasAquiferConnections(id)) return contacts;
  double area = 0.0;
  for (const Opm::Aquancon::AquancCell& connection : connections.getConnections(id)) {
    const Index cell = reservoir.cell_at[connection.global_index];
    if (cell == no_index || connection.influx_coeff <= 0.0) continue;
    contacts.push_back({cell, connection.influx_coeff});
    area += connection.influx_coeff;
  }
  for (Aquifer::Contact& contact : contacts) contact.share /= area;
  return contacts;
}

FetkovichAquifer kind_of(const Opm::Aquifetp::AQUFETP_data& data) {
  return {data.prod_index, data.total_compr * data.initial_watvolume};
}

CarterTracyAquifer kind_of(const Opm::AquiferCT::AQUCT_data& data) {
  return {data.timeConstant(), data.influxConstant(), data.dimensionless_time,
          data.dimensionless_pressure};
}

template <class Data>
Aquifer aquifer_of(const Data& data, const Opm::Aquancon& connections, const Reservoir& reservoir) {
  return {data.aquiferID,      kind_of(data),
          data.datum_depth,    data.initial_pressure,
          data.pvttableID - 1, contacts_of(data.aquiferID, connections, reservoir)};
}

std::vector<Aquifer> stored_aquifers(const Reservoir& reservoir, const RestartDate& restart) {
  if (const auto& record = restart.record()) return record->aquifers;
  if (!restart.arrays().has("IAAQ")) return {};
  const auto file = std::make_shared<Opm::EclIO::ERst>(reservoir.input.restart_file.string());
  const Opm::RestartIO::RstAquifer stored(
      std::make_shared<Opm::EclIO::RestartFileView>(file, restart.report()), &reservoir.grid,
      restart.units().name == field_units.name ? Opm::UnitSystem::newFIELD()
                                               : Opm::UnitSystem::newMETRIC());
  Opm::Aquancon connections;
  connections.loadFromRestart(stored);
  std::vector<Aquifer> aquifers;
  const auto take = [&](auto all) {
    all.loadFromRestart(stored, reservoir.tables);
    for (const auto& data : all) aquifers.push_back(aquifer_of(data, connections, reservoir));
  };
  take(Opm::Aquifetp());
  take(Opm::AquiferCT());
  return aquifers;
}

void read_own_aquifers(const Reservoir& reservoir, Case& model) {
  Input& input = reservoir.input;
  if (!input.has("AQUFETP") && !input.has("AQUCT") && !input.has("AQUANCON")) return;
  const Opm::Aquancon connections =
      input.guard("AQUANCON", [&] { return Opm::Aquancon(reservoir.grid, input.keywords); });
  std::vector<int> defined;
  const auto add = [&](const std::string& keyword, const auto& data) {
    if (std::ranges::count(defined, data.aquiferID) > 0) {
      input.fail(keyword, fmt::format("aquifer {} is defined twice", data.aquiferID));
    }
    defined.push_back(data.aquiferID);
    Aquifer aquifer = aquifer_of(data, connections, reservoir);
    if (aquifer.pvt_region < 0 || aquifer.pvt_region >= std::ssize(model.pvt)) {
      input.fail(keyword, fmt::format("aquifer {} uses water table {}, and PVTW has {}", aquifer.id,
                                      data.pvttableID, model.pvt.size()));
    }
    if (!aquifer.contacts.empty()) return model.aquifers.push_back(std::move(aquifer));
    input.warnings.push_back(
        fmt::format("{}: aquifer {} touches no active cell", input.place(keyword), aquifer.id));
  };

  input.guard("AQUFETP", [&] {
    for (const auto& data : Opm::Aquifetp(reservoir.tables, input.keywords)) {
      add("AQUFETP", data);
    }
  });
  input.guard("AQUCT", [&] {
    for (auto data : Opm::AquiferCT(reservoir.tables, input.keywords)) {
      // The water's viscosity is taken at the aquifer's pressure, by default that of its cells.
      const auto given = data.initial_pressure;
      const auto contacts = contacts_of(data.aquiferID, connections, reservoir);
      if (!given)
        data.initial_pressure = model.initial_pressure[contacts.empty() ? 0 : contacts[0].cell];
      data.finishInitialisation(reservoir.tables);
      data.initial_pressure = given;
      add("AQUCT", data);
    }
  });
  for (const auto& connected : connections.data()) {
    if (std::ranges::count(defined, connected.first) > 0) continue;
    input.fail("AQUANCON",
               fmt::format("AQUANCON connects aquifer {}, which neither AQUFETP nor AQUCT defines",
                           connected.first));
  }
}

}  // namespace

void read_aquifers(const Reservoir& reservoir, const RestartDate* restart, Case& model) {
  read_own_aquifers(reservoir, model);
  if (restart == nullptr) return;
  for (Aquifer& stored :
       reservoir.input.guard("RESTART", [&] { return stored_aquifers(reservoir, *restart); })) {
    if (std::ranges::count(model.aquifers, stored.id, &Aquifer::id) > 0) continue;
    if (stored.pvt_region < 0 || stored.pvt_region >= std::ssize(model.pvt))
      restart->arrays().fail(
          fmt::format("aquifer {} has a PVTW table that the deck lacks", stored.id));
    model.aquifers.push_back(std::move(stored));
  }
}

}  // namespace porograph::deck
