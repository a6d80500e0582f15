#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "core/index.hpp"

namespace porograph {

/// A tank behind a productivity index.
struct FetkovichAquifer {
  double productivity = 0.0;  ///< m^3/(s Pa).
  double capacity = 0.0;      ///< Water volume times total compressibility, m^3/Pa.
};

/// A transient aquifer with a tabulated response to a constant rate.
struct CarterTracyAquifer {
  double time_constant = 0.0;    ///< s.
  double influx_constant = 0.0;  ///< m^3/Pa.
  std::vector<double> dimensionless_time;
  std::vector<double> dimensionless_pressure;
};

struct Aquifer {
  struct Contact {
    Index cell = 0;
    double share = 0.0;  ///< Of the aquifer's face; the shares sum to 1.
  };

  int id = 0;  ///< The deck's number.
  std::variant<FetkovichAquifer, CarterTracyAquifer> model;
  double datum_depth = 0.0;
  std::optional<double> initial_pressure;  ///< At the datum; by default in equilibrium.
  Index pvt_region = 0;
  std::vector<Contact> contacts;
};

}  // namespace porograph
