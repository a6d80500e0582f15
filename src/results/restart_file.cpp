#include "results/restart_file.hpp"

#include <algorithm>

#include "model/restart_record.hpp"
#include "physics/properties.hpp"
#include "results/headers.hpp"

namespace porograph {
namespace {

using Sizes = WellArraySizes;

/// The arrays that viewers and flow diagnostics read wells from. Rates are positive out of the
/// reservoir.
class WellArrays {
 public:
  WellArrays(const Case& model, Sizes sizes)
      : model_(model),
        sizes_(sizes),
        integers_(sizes.wells * Sizes::well_integers),
        reals_(sizes.wells * Sizes::well_reals),
        doubles_(sizes.wells * Sizes::well_doubles),
        words_(sizes.wells * Sizes::well_words),
        connection_integers_(sizes.wells * sizes.connections * Sizes::connection_integers),
        connection_reals_(sizes.wells * sizes.connections * Sizes::connection_reals),
        connection_doubles_(sizes.wells * sizes.connections * Sizes::connection_doubles) {}

  void add(Index well, const WellSettings& settings, const WellState& state) {
    const UnitSystem& units = model_.units;
    words_[well * Sizes::well_words] = settings.name;
    int* integers = &integers_[well * Sizes::well_integers];
    for (int n = 0; n < std::ssize(settings.completions); ++n) {
      const auto [i, j, k] = model_.grid.layout->ijk(settings.completions[n].cell);
      if (n == 0) std::ranges::copy(std::array{i + 1, j + 1, k + 1}, integers);
      integers[3] = k + 1;
      add_connection(well, n, settings.completions[n], state);
    }
    integers[4] = static_cast<int>(settings.completions.size());
    integers[5] = settings.group;
    integers[6] = settings.injector ? 3 : 1;
    integers[7] = control_code(state.control);
    integers[10] = state.status == WellStatus::shut   ? -1000
                   : state.status == WellStatus::open ? 1
                                                      : 0;
    reals_[well * Sizes::well_reals + 6] = settings.pressure_limit / units.pressure.size;
    reals_[well * Sizes::well_reals + 9] = settings.reference_depth / units.length.size;
    reals_[well * Sizes::well_reals + 24] = settings.efficiency;

    double* doubles = &doubles_[well * Sizes::well_doubles];
    doubles[0] = daily(state.rate.produced.oil);
    doubles[1] = daily(state.rate.produced.water - state.rate.injected);
    doubles[3] = doubles[0] + doubles[1];
    doubles[4] = daily(state.rate.reservoir_produced - state.rate.reservoir_injected);
    doubles[6] = state.pressure / units.pressure.size;
    doubles[18] = state.total.produced.oil / units.surface_volume.size;
    doubles[19] = state.total.produced.water / units.surface_volume.size;
    doubles[23] = state.total.injected / units.surface_volume.size;
  }

  void write(EclipseFile& file) const {
    file.write("IWEL", integers_);
    file.write("SWEL", reals_);
    file.write("XWEL", doubles_);
    file.write("ZWEL", words_);
    file.write("ICON", connection_integers_);
    file.write("SCON", connection_reals_);
    file.write("XCON", connection_doubles_);
  }

 private:
  void add_connection(Index well, int n, const Completion& completion, const WellState& state) {
    const std::size_t slot = well * sizes_.connections + n;
    const auto flowing =
        std::ranges::find(state.completions, completion.cell, &CompletionState::cell);
    const bool open = flowing != state.completions.end() || state.completions.empty();
    const auto [i, j, k] = model_.grid.layout->ijk(completion.cell);
    int* integers = &connection_integers_[slot * Sizes::connection_integers];
    std::ranges::copy(std::array{n + 1, i + 1, j + 1, k + 1, 0, open ? 1 : -1000}, integers);
    integers[12] = completion.number;
    integers[13] = 3;
    float* reals = &connection_reals_[slot * Sizes::connection_reals];
    reals[0] = reals[11] = completion.factor / transmissibility_unit(model_.units);
    reals[1] = completion.depth / model_.units.length.size;
    if (flowing == state.completions.end()) return;
    double* doubles = &connection_doubles_[slot * Sizes::connection_doubles];
    doubles[0] = daily(flowing->rate.oil);
    doubles[1] = daily(flowing->rate.water);
    doubles[34] = flowing->pressure / model_.units.pressure.size;
    doubles[49] = daily(flowing->flux);
  }

  double daily(double rate) const { return rate / rate_unit(model_.units); }

  const Case& model_;
  Sizes sizes_;
  std::vector<int> integers_;
  std::vector<float> reals_;
  std::vector<double> doubles_;
  std::vector<std::string> words_;
  std::vector<int> connection_integers_;
  std::vector<float> connection_reals_;
  std::vector<double> connection_doubles_;
};

CellField field_of(std::string name, std::span<const double> values, double unit) {
  CellField field{std::move(name), std::vector<float>(values.size())};
  std::ranges::transform(values, field.values.begin(),
                         [scale = 1.0 / unit](double value) { return value * scale; });
  return field;
}

}  // namespace

RestartFile::RestartFile(const std::filesystem::path& folder, const Case& model, std::size_t dates)
    : model_(model), file_(folder / (model.name + ".UNRST")) {
  if (RestartRecord::are_whole(model.grid.cell_count(), static_cast<double>(dates)))
    mark_ = RestartRecord::mark_of(model);
}

void RestartFile::write(std::size_t report, std::span<const CellField> fields, const State* state) {
  std::span<const WellSettings> settings;
  if (state != nullptr) settings = state->controls->wells;
  // Wells come in the order of drilling, so those yet to come are at the end.
  while (!settings.empty() && settings.back().completions.empty())
    settings = settings.first(settings.size() - 1);
  Sizes sizes{static_cast<int>(settings.size()), 0};
  for (const WellSettings& well : settings) {
    sizes.connections = std::max(sizes.connections, static_cast<int>(well.completions.size()));
  }

  const auto step = static_cast<int>(model_.schedule.first_report + report);
  file_.write("SEQNUM", std::array{step});
  write_headers(file_, model_, model_.schedule.time_after(report), step, sizes);
  if (sizes.wells > 0) {
    WellArrays arrays(model_, sizes);
    for (Index well = 0; well < sizes.wells; ++well)
      arrays.add(well, settings[well], state->wells[well]);
    arrays.write(file_);
  }
  if (state != nullptr) {
    file_.write(RestartRecord::array_name, RestartRecord::encode(model_, *state, mark_));
  }
  file_.write_marker("STARTSOL");
  for (const CellField& field : fields) file_.write(field.name, field.values);
  file_.write_marker("ENDSOL");
}

std::vector<CellField> solution_fields(const Case& model, const State& state) {
  std::vector<CellField> fields;
  fields.push_back(field_of("PRESSURE", state.pressure, model.units.pressure.size));
  fields.push_back(field_of("SWAT", state.saturation, 1.0));
  for (std::size_t tracer = 0; tracer < state.tracer_concentration.size(); ++tracer) {
    fields.push_back(
        field_of(model.tracers[tracer].name + "F", state.tracer_concentration[tracer], 1.0));
  }
  const SaturationFunctions& functions = model.saturation_functions;
  if (!functions.scaling.empty() && functions.has_capillary_pressure()) {
    std::vector<double> peak(functions.scaling.size());
    for (Index cell = 0; cell < std::ssize(peak); ++cell)
      peak[cell] = functions.capillary_peak(cell);
    fields.push_back(field_of("PPCW", peak, model.units.pressure.size));
  }
  return fields;
}

std::vector<CellField> flux_fields(const Case& model, const FaceLayout& layout, const State& state,
                                   std::span<const Phases> face_rates, bool reservoir) {
  const double unit = rate_unit(model.units);
  std::vector<double> scale(model.grid.cell_count(), 1.0 / unit);
  std::vector<CellField> fields;
  for (const bool water : {false, true}) {
    for (Index cell = 0; cell < model.grid.cell_count() && reservoir; ++cell) {
      const PvtRegion& pvt = model.pvt_of(cell);
      scale[cell] =
          1.0 / (liquid_at(water ? pvt.water : pvt.oil, state.pressure[cell]).shrinkage * unit);
    }
    const auto rate = [&, phase = water ? &Phases::water : &Phases::oil](std::size_t face) {
      const double surface = face_rates[face].*phase;
      const std::array ends{model.grid.faces[face].to, model.grid.faces[face].from};
      return surface * scale[ends[surface > 0.0]];
    };
    const std::string stem = std::string(reservoir ? "FLR" : "FLO") + (water ? "WAT" : "OIL");
    std::ranges::move(layout.fields({stem + "I+", stem + "J+", stem + "K+", stem + "N+"}, rate),
                      std::back_inserter(fields));
  }
  return fields;
}

}  // namespace porograph
