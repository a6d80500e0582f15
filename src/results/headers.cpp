#include "results/headers.hpp"

#include <cmath>

namespace porograph {

CalendarTime::CalendarTime(const Case& model, double time) {
  using namespace std::chrono;
  const auto moment = model.start + microseconds(std::llround(time * 1e6));
  const year_month_day date(floor<days>(moment));
  const hh_mm_ss clock(moment - floor<days>(moment));
  year = static_cast<int>(date.year());
  month = static_cast<int>(static_cast<unsigned>(date.month()));
  day = static_cast<int>(static_cast<unsigned>(date.day()));
  hour = static_cast<int>(clock.hours().count());
  minute = static_cast<int>(clock.minutes().count());
  microsecond = static_cast<int>((clock.seconds() + clock.subseconds()).count());
}

int unit_code(const UnitSystem& units) {
  return units.name == field_units.name ? 2 : 1;
}

int control_code(WellControl control) {
  switch (control) {
    case WellControl::oil:
      return 1;
    case WellControl::water:
      return 2;
    case WellControl::liquid:
      return 4;
    case WellControl::reservoir:
      return 5;
    case WellControl::pressure:
      return 7;
    case WellControl::group:
      return -1;
    default:
      return 0;
  }
}

void write_headers(EclipseFile& file, const Case& model, double time, int step,
                   WellArraySizes sizes) {
  const CalendarTime now(model, time);
  const auto [nx, ny, nz] = model.grid.layout->size;
  constexpr int oil_and_water = 3;
  constexpr int black_oil_format = 100;

  std::vector<int> integers(411);
  for (const auto& [item, value] : {std::pair{1, 201702},
                                    {2, unit_code(model.units)},
                                    {8, nx},
                                    {9, ny},
                                    {10, nz},
                                    {11, model.grid.cell_count()},
                                    {14, oil_and_water},
                                    {16, sizes.wells},
                                    {17, sizes.connections},
                                    {19, sizes.wells},
                                    {24, sizes.well_integers},
                                    {25, sizes.well_reals},
                                    {26, sizes.well_doubles},
                                    {27, sizes.well_words},
                                    {32, sizes.connection_integers},
                                    {33, sizes.connection_reals},
                                    {34, sizes.connection_doubles},
                                    {64, now.day},
                                    {65, now.month},
                                    {66, now.year},
                                    {67, step},
                                    {68, step},
                                    {94, black_oil_format},
                                    {163, sizes.wells},
                                    {206, now.hour},
                                    {207, now.minute},
                                    {410, now.microsecond}}) {
    integers[item] = value;
  }
  std::vector<double> doubles(229);
  doubles[0] = time / units::day;
  file.write("INTEHEAD", integers);
  file.write_flags("LOGIHEAD", std::vector<bool>(121));
  file.write("DOUBHEAD", doubles);
}

}  // namespace porograph
