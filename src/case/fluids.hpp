#pragma once

#include <array>
#include <cmath>
#include <span>
#include <vector>

namespace porograph {

/// One value for each phase.
struct Phases {
  double water = 0.0;
  double oil = 0.0;

  double total() const { return water + oil; }
  Phases& operator+=(const Phases& other) { return *this = *this + other; }
  Phases& operator-=(const Phases& other) { return *this = *this - other; }
  friend Phases operator+(Phases a, Phases b) { return {a.water + b.water, a.oil + b.oil}; }
  friend Phases operator-(Phases a, Phases b) { return {a.water - b.water, a.oil - b.oil}; }
  friend Phases operator*(Phases a, Phases b) { return {a.water * b.water, a.oil * b.oil}; }
  friend Phases operator/(Phases a, Phases b) { return {a.water / b.water, a.oil / b.oil}; }
  friend Phases operator*(double factor, Phases a) { return {factor * a.water, factor * a.oil}; }
  bool operator==(const Phases&) const = default;
};

/// How a liquid depends on pressure, in Pa.
class Liquid {
 public:
  struct Properties {
    double shrinkage;        ///< b = 1 / B: surface volume for each reservoir volume.
    double shrinkage_slope;  ///< db/dp.
    double conductivity;     ///< b / viscosity.
  };
  /// A parabola for b and one for b / viscosity, in powers of p - `origin`.
  struct Piece {
    double origin = 0.0;
    std::array<double, 3> shrinkage{1.0, 0.0, 0.0};
    std::array<double, 3> conductivity{1e3, 0.0, 0.0};

    Properties at(double pressure) const {
      const double x = pressure - origin;
      return {shrinkage[0] + x * (shrinkage[1] + x * shrinkage[2]),
              shrinkage[1] + 2.0 * x * shrinkage[2],
              conductivity[0] + x * (conductivity[1] + x * conductivity[2])};
    }
  };

  /// PVTW and PVCDO: exponentials in pressure, to second order.
  static Liquid slightly_compressible(double reference_pressure, double volume_factor,
                                      double compressibility, double viscosity,
                                      double viscosibility);
  /// PVDO: b and b / viscosity are linear between rows and beyond the ends.
  static Liquid tabulated(std::span<const double> pressure, std::span<const double> volume_factor,
                          std::span<const double> viscosity);
  static Liquid incompressible(double viscosity) {
    return slightly_compressible(0.0, 1.0, 0.0, viscosity, 0.0);
  }

  /// A piece, and the pressures from `low` up to `high` that it holds for.
  struct Span {
    const Piece& piece;
    double low;
    double high;
  };
  Span span_at(double pressure) const {
    std::size_t at = 0;
    while (at + 1 < pieces_.size() && pressure >= pieces_[at + 1].origin) ++at;
    return {pieces_[at], at == 0 ? -HUGE_VAL : pieces_[at].origin,
            at + 1 == pieces_.size() ? HUGE_VAL : pieces_[at + 1].origin};
  }
  Properties at(double pressure) const { return span_at(pressure).piece.at(pressure); }
  std::span<const Piece> pieces() const { return pieces_; }

 private:
  std::vector<Piece> pieces_ = std::vector<Piece>(1);
};

/// How the pores depend on pressure.
struct Rock {
  double rock_reference_pressure = 0.0;
  double rock_compressibility = 0.0;  ///< 1/Pa.

  /// Pore volume over that at the reference pressure.
  double pore_expansion(double pressure) const {
    const double x = rock_compressibility * (pressure - rock_reference_pressure);
    return 1.0 + x * (1.0 + 0.5 * x);
  }
  double pore_expansion_slope(double pressure) const {
    return rock_compressibility *
           (1.0 + rock_compressibility * (pressure - rock_reference_pressure));
  }
};

/// The fluids and the rock compressibility of one region.
struct PvtRegion : Rock {
  Liquid water;
  Liquid oil;
  Phases surface_density{1000.0, 800.0};  ///< kg/m^3.
};

}  // namespace porograph
