#include "results/summary.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <cmath>
#include <iterator>
#include <set>
#include <sstream>
#include <unordered_map>
#include <utility>

#include "core/error.hpp"
#include "results/headers.hpp"
#include "results/ledger.hpp"

namespace porograph {
namespace {

constexpr std::string_view always_written =
    "FOPR FOPT FWPR FWPT FLPR FLPT FWIR FWIT FWCT FPR FOIP FWIP "
    "WOPR WOPT WWPR WWPT WWIR WWIT WWCT WBHP";
constexpr std::string_view flows_of_all =
    "OPR OPT OIR OIT WPR WPT WIR WIT VPR VPT VIR VIT WCT GPR GPT GIR GIT GOR";
constexpr std::string_view others_of_all = "FOIPL FOIPG FGIP FGIPL FGIPG FAQR FAQT AAQR AAQT";

std::vector<std::string> words(std::string_view text) {
  std::istringstream stream{std::string(text)};
  return {std::istream_iterator<std::string>(stream), {}};
}

bool matches(const std::string& pattern, const std::string& name) {
  return pattern == name || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

/// A quantity of one part of the field.
struct Reading {
  std::string unit;
  std::function<double()> value;
};
using MaybeReading = std::optional<Reading>;

template <class Source>
MaybeReading reading_of(const std::optional<Quantity<Source>>& quantity, const Source& source) {
  if (!quantity) return {};
  return Reading{quantity->unit, [value = quantity->value, &source] { return value(source); }};
}

template <class Value>
Reading in_unit(const SummaryUnits::Unit& unit, Value value) {
  return {unit.label, [value, size = unit.size] { return value() / size; }};
}

}  // namespace

struct Summary::Implementation {
  Implementation(std::shared_ptr<const Case> given, std::shared_ptr<const SummaryPlan> asked)
      : model(std::move(given)), plan(std::move(asked)), units(model->units), ledger(*model) {}

  /// False if there is nothing to read.
  bool add(const std::string& keyword, const MaybeReading& reading, const std::string& name = {},
           int number = 0, const std::string& place = {}) {
    if (!reading) return false;
    std::string key = keyword + (name.empty() ? "" : ":" + name);
    if (number > 0) key += ":" + (place.empty() ? std::to_string(number) : place);
    if (!positions.emplace(key, readers.size()).second) return true;
    history.vectors.push_back(
        {key, keyword, name, number, reading->unit, std::vector<double>(history.times.size())});
    readers.push_back(reading->value);
    return true;
  }

  void miss(const std::string& what) {
    if (missed.insert(what).second) missing.push_back(what);
  }

  void request(const SummaryRequest& asked, std::span<const RegionField> regions) {
    const std::string& keyword = asked.keyword;
    const std::string name = keyword.substr(1);
    bool known = keyword == "DATE" || positions.contains(keyword);
    if (keyword == "ALL") return request_all();
    if (keyword[0] == 'F') known = add(keyword, field_reading(name));
    if (keyword[0] == 'W' || keyword[0] == 'G') known = request_named(asked);
    if (keyword[0] == 'R') known = request_regions(asked, regions);
    if (keyword[0] == 'B' || keyword[0] == 'C') known = request_cells(asked);
    if (keyword[0] == 'A') known = request_aquifers(asked);
    if (!known) miss(keyword);
  }

  void request_words(const std::vector<std::string>& keywords, const std::string& prefix = {}) {
    for (const std::string& keyword : keywords) request({prefix + keyword, {}, {}, {}}, {});
  }

  void request_all() {
    for (const char* level : {"F", "G", "W"}) request_words(words(flows_of_all), level);
    request_words(words(others_of_all));
  }

  MaybeReading field_reading(const std::string& name) {
    if (name == "AQR" || name == "AQT") {
      return in_unit(name == "AQR" ? units.liquid.per_day() : units.liquid,
                     [this, total = name == "AQT"] {
                       double sum = 0.0;
                       for (const AquiferState& aquifer : state->aquifers)
                         sum += total ? aquifer.total : aquifer.rate;
                       return sum;
                     });
    }
    if (MaybeReading reading = group_reading(name, 0)) return reading;
    return reading_of(content_quantity(name, *model), ledger.field());
  }

  MaybeReading group_reading(const std::string& name, Index group) {
    if (name != "MWPR" && name != "MWIN")
      return reading_of(flow_quantity(name, *model), ledger.group(group));
    return in_unit({}, [this, group, injectors = name == "MWIN"] {
      int flowing = 0;
      for (std::size_t well = 0; well < state->wells.size(); ++well) {
        const WellSettings& settings = state->controls->wells[well];
        if (state->wells[well].status != WellStatus::open || settings.injector != injectors)
          continue;
        for (Index at = settings.group; at != no_index; at = state->controls->groups[at].parent)
          flowing += at == group ? 1 : 0;
      }
      return static_cast<double>(flowing);
    });
  }

  MaybeReading well_reading(const std::string& name, Index well) {
    if (name == "BHP")
      return in_unit(units.pressure, [this, well] { return state->wells[well].pressure; });
    if (name == "BHPH")
      return in_unit(units.pressure,
                     [this, well] { return state->controls->wells[well].observed_pressure; });
    if (name == "EFF")
      return in_unit({}, [this, well] { return state->controls->wells[well].efficiency; });
    if (name == "MCTL")
      return in_unit({}, [this, well] { return control_code(state->wells[well].control); });
    if (name == "STAT") {
      return in_unit({}, [this, well] {
        const WellStatus status = state->wells[well].status;
        if (status != WellStatus::open) return status == WellStatus::shut ? 3 : 4;
        return state->controls->wells[well].injector ? 2 : 1;
      });
    }
    return reading_of(flow_quantity(name, *model), ledger.well(well));
  }

  bool request_named(const SummaryRequest& asked) {
    const bool wells = asked.keyword[0] == 'W';
    std::vector<std::string> names;
    if (wells) {
      for (const WellSettings& well : state->controls->wells) names.push_back(well.name);
    } else {
      for (const GroupSettings& group : state->controls->groups) names.push_back(group.name);
    }
    const std::string name = asked.keyword.substr(1);
    for (const std::string& pattern :
         asked.names.empty() ? std::vector<std::string>{"*"} : asked.names) {
      bool found = pattern == "*";
      for (Index n = wells || pattern == "FIELD" ? 0 : 1; n < std::ssize(names); ++n) {
        if (!matches(pattern, names[n])) continue;
        if (!add(asked.keyword, wells ? well_reading(name, n) : group_reading(name, n), names[n]))
          return false;
        found = true;
      }
      if (!found) miss(asked.keyword + ":" + pattern);
    }
    return true;
  }

  /// Of a region or a cell. A restart file does not tell what oil these began with.
  std::optional<Quantity<Contents>> part_quantity(const std::string& name) const {
    return name == "OE" && model->restart ? std::nullopt : content_quantity(name, *model);
  }

  /// RPR is for FIPNUM, and RPR__ABC for FIPABC.
  bool request_regions(const SummaryRequest& asked, std::span<const RegionField> fields) {
    const std::string& keyword = asked.keyword;
    const std::string name = keyword.substr(1, std::min<std::size_t>(keyword.find('_'), 5) - 1);
    const std::string numbering = "FIP" + (keyword.size() > 5 ? keyword.substr(5) : "NUM");
    const auto field = std::ranges::find_if(
        fields, [&](const RegionField& f) { return f.name.starts_with(numbering); });
    const auto held = part_quantity(name);
    const auto moved = name.size() == 3 ? flow_quantity(name, *model) : std::nullopt;
    if (field == fields.end() || (!held && !moved)) return false;
    const auto& regions = ledger.regions(field->name, field->numbers);
    for (const auto& [number, region] : regions) {
      if (number < 1 || (!asked.numbers.empty() && std::ranges::count(asked.numbers, number) == 0))
        continue;
      add(keyword, held ? reading_of(held, region.contents) : reading_of(moved, region.flows), {},
          number);
    }
    for (const int number : asked.numbers) {
      if (!regions.contains(number)) miss(fmt::format("{}:{}", keyword, number));
    }
    return true;
  }

  MaybeReading block_reading(const std::string& name, Index cell) {
    const auto curves = [this, cell] {
      return curves_at(model->saturation_functions, cell, state->saturation[cell]).value;
    };
    if (name == "WKR" || name == "KRW")
      return in_unit({}, [curves] { return curves().permeability.water; });
    if (name == "OKR" || name == "KRO")
      return in_unit({}, [curves] { return curves().permeability.oil; });
    if (name == "WPC")
      return in_unit(units.pressure, [curves] { return curves().capillary_pressure; });
    return reading_of(part_quantity(name), ledger.cell(cell));
  }

  MaybeReading connection_reading(const std::string& name, Index well, Index cell) {
    const Flows& flows = ledger.connection(well, cell);
    if (name == "OFR" || name == "WFR") {
      return in_unit(units.liquid.per_day(), [&flows, oil = name == "OFR"] {
        return oil ? flows.rate.produced.oil : flows.rate.produced.water - flows.rate.injected;
      });
    }
    return name.size() == 3 ? reading_of(flow_quantity(name, *model), flows) : std::nullopt;
  }

  bool add_at(const std::string& keyword, const MaybeReading& reading, const std::string& well,
              Index cell) {
    const auto [i, j, k] = model->grid.layout->ijk(cell);
    return add(keyword, reading, well, model->grid.layout->box_index[cell] + 1,
               fmt::format("{},{},{}", i + 1, j + 1, k + 1));
  }

  Index cell_at(const std::array<int, 3>& ijk) const {
    return model->grid.layout->cell_at({ijk[0] - 1, ijk[1] - 1, ijk[2] - 1});
  }

  /// Whether any was added.
  bool request_connections(const std::string& keyword, const std::string& pattern,
                           const std::array<int, 3>& ijk) {
    bool found = false;
    const std::vector<WellSettings>& wells = state->controls->wells;
    for (Index well = 0; well < std::ssize(wells); ++well) {
      if (!matches(pattern, wells[well].name)) continue;
      for (const Connection& connection : state->wells[well].connections) {
        const Index cell = connection.cell;
        if (ijk[0] != 0 && cell != cell_at(ijk)) continue;
        found |= add_at(keyword, connection_reading(keyword.substr(1), well, cell),
                        wells[well].name, cell);
      }
    }
    return found;
  }

  bool request_cells(const SummaryRequest& asked) {
    if (!model->grid.layout) return false;
    for (std::size_t n = 0; n < asked.cells.size(); ++n) {
      const std::array<int, 3>& ijk = asked.cells[n];
      const Index cell = cell_at(ijk);
      if (asked.keyword[0] == 'C') {
        if (!request_connections(asked.keyword, asked.names[n], ijk))
          miss(asked.keyword + ":" + asked.names[n]);
      } else if (cell == no_index) {
        miss(fmt::format("{}:{},{},{}", asked.keyword, ijk[0], ijk[1], ijk[2]));
      } else if (!add_at(asked.keyword, block_reading(asked.keyword.substr(1), cell), {}, cell)) {
        return false;
      }
    }
    return true;
  }

  bool request_aquifers(const SummaryRequest& asked) {
    const std::string& keyword = asked.keyword;
    if (keyword != "AAQR" && keyword != "AAQT" && keyword != "AAQP") return false;
    const auto member = keyword == "AAQR"   ? &AquiferState::rate
                        : keyword == "AAQT" ? &AquiferState::total
                                            : &AquiferState::pressure;
    const auto unit = keyword == "AAQR"   ? units.liquid.per_day()
                      : keyword == "AAQT" ? units.liquid
                                          : units.pressure;
    for (std::size_t n = 0; n < model->aquifers.size(); ++n) {
      const int id = model->aquifers[n].id;
      if (!asked.numbers.empty() && std::ranges::count(asked.numbers, id) == 0) continue;
      add(keyword, in_unit(unit, [this, n, member] { return state->aquifers[n].*member; }), {}, id);
    }
    for (const int id : asked.numbers) {
      if (std::ranges::count(model->aquifers, id, &Aquifer::id) == 0)
        miss(fmt::format("{}:{}", keyword, id));
    }
    return true;
  }

  std::shared_ptr<const Case> model;
  std::shared_ptr<const SummaryPlan> plan;
  SummaryUnits units;
  Ledger ledger;
  SummaryHistory history;
  std::vector<std::function<double()>> readers;
  std::unordered_map<std::string, std::size_t> positions;
  std::vector<std::string> missing;
  std::set<std::string> missed;
  const State* state = nullptr;  ///< While vectors are added or a date is recorded.
};

SummaryPlan::SummaryPlan(std::vector<SummaryRequest> asked, std::span<const RegionField> numberings)
    : requests(std::move(asked)) {
  if (std::ranges::none_of(requests, [](const auto& request) { return request.keyword[0] == 'R'; }))
    return;
  std::ranges::copy_if(numberings, std::back_inserter(regions),
                       [](const RegionField& field) { return field.name.starts_with("FIP"); });
}

Summary::Summary(std::shared_ptr<const Case> model, std::shared_ptr<const SummaryPlan> plan,
                 const State& state, const SummaryHistory& earlier)
    : implementation_(std::make_unique<Implementation>(std::move(model), std::move(plan))) {
  Implementation& self = *implementation_;
  self.add("TIME", in_unit({"DAYS", units::day}, [&self] { return self.state->time; }));
  self.add("YEARS", in_unit({"YEARS", 365.25 * units::day}, [&self] { return self.state->time; }));
  add_wells(state);
  self.history.times = earlier.times;
  for (const SummaryVector& vector : earlier.vectors) {
    const auto found = self.positions.find(vector.key);
    if (found != self.positions.end()) self.history.vectors[found->second].values = vector.values;
  }
  for (SummaryVector& vector : self.history.vectors)
    vector.values.resize(earlier.times.size(), NAN);
}

Summary::Summary(Summary&&) noexcept = default;
Summary& Summary::operator=(Summary&&) noexcept = default;
Summary::~Summary() = default;

void Summary::add_wells(const State& state) {
  Implementation& self = *implementation_;
  self.state = &state;
  self.request_words(words(always_written));
  for (const SummaryRequest& request : self.plan->requests)
    self.request(request, self.plan->regions);
}

void Summary::record(const State& state) {
  Implementation& self = *implementation_;
  self.state = &state;
  self.ledger.count(state);
  self.history.times.push_back(state.time);
  for (std::size_t n = 0; n < self.readers.size(); ++n)
    self.history.vectors[n].values.push_back(self.readers[n]());
}

const SummaryHistory& Summary::history() const {
  return implementation_->history;
}

const std::shared_ptr<const SummaryPlan>& Summary::plan() const {
  return implementation_->plan;
}

const SummaryVector& Summary::operator[](std::string_view key) const {
  const auto found = implementation_->positions.find(std::string(key));
  if (found != implementation_->positions.end())
    return implementation_->history.vectors[found->second];
  throw InputError(
      fmt::format("there is no summary vector {}; ask for it in the SUMMARY section", key));
}

std::vector<std::string> Summary::dates() const {
  std::vector<std::string> dates;
  bool whole_days = true;
  for (const double time : implementation_->history.times) {
    const CalendarTime t(*implementation_->model, time);
    dates.push_back(fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}", t.year, t.month, t.day,
                                t.hour, t.minute, t.microsecond / 1000000));
    whole_days &= dates.back().ends_with("T00:00:00");
  }
  for (std::string& date : dates) date.resize(whole_days ? date.find('T') : date.size());
  return dates;
}

std::span<const std::string> Summary::missing() const {
  return implementation_->missing;
}

}  // namespace porograph
