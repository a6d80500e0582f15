#include "connectivity/cell_files.hpp"

#include <algorithm>
#include <cmath>

namespace porograph {
namespace {

/// ResInsight has no NaN: a cell that is not reached gets this time, and well number 0.
constexpr float never = 1e20F;

CellField times(std::string name, std::span<const double> seconds) {
  CellField field{std::move(name), std::vector<float>(seconds.size())};
  std::ranges::transform(seconds, field.values.begin(),
                         [](double time) { return time / units::day; });
  return field;
}

/// Wells are numbered from 1, in the order of the schedule.
CellField regions(std::string name, std::span<const double> region,
                  std::span<const ConnectedWell> wells) {
  CellField field{std::move(name), std::vector<float>(region.size())};
  std::ranges::transform(region, field.values.begin(), [&](double n) {
    return std::isnan(n) ? 0 : wells[static_cast<std::size_t>(n)].number + 1;
  });
  return field;
}

}  // namespace

CellFiles::CellFiles(const std::filesystem::path& folder, const Case& model,
                     const GridDescription& description)
    : vtk_(folder / "connectivity.vtk", model, description) {
  if (!model.grid.layout || description.pillars.empty()) return;
  write_grid_files(folder, model, description);
  restart_.emplace(folder, model);
  // Never the name of the run itself, whose files may stand in the same folder.
  const std::string name = model.name == "CONNECTIVITY" ? "CONNECTIVITY2" : "CONNECTIVITY";
  for (const char* kind : {".EGRID", ".INIT", ".UNRST"}) {
    std::filesystem::rename(folder / (model.name + kind), folder / (name + kind));
  }
}

void CellFiles::write(std::size_t report, const DateConnectivity& date,
                      std::span<const double> saturation) {
  std::vector<CellField> fields;
  fields.push_back(times("TOF_FWD", date.steady->injectors.time_of_flight));
  fields.push_back(times("TOF_BWD", date.steady->producers.time_of_flight));
  fields.push_back(regions("INJECTOR", date.steady->injectors.region, date.injectors));
  fields.push_back(regions("PRODUCER", date.steady->producers.region, date.producers));
  if (!saturation.empty()) fields.push_back({"SWAT", {saturation.begin(), saturation.end()}});
  for (CellField& field : fields) {
    vtk_.add(field.name + "_" + date.date, field.values);
    std::ranges::replace_if(
        field.values, [](float value) { return std::isnan(value); }, never);
  }
  if (restart_) restart_->write(report, fields);
}

void CellFiles::close() {
  vtk_.close();
  if (restart_) restart_->close();
}

}  // namespace porograph
