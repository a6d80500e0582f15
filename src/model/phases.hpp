#pragma once

namespace porograph {

/// One value for each phase.
template <class Number>
struct PhasesOf {
  Number water{};
  Number oil{};

  Number total() const { return water + oil; }
  PhasesOf& operator+=(const PhasesOf& other) { return *this = *this + other; }
  PhasesOf& operator-=(const PhasesOf& other) { return *this = *this - other; }
  friend PhasesOf operator+(const PhasesOf& a, const PhasesOf& b) {
    return {a.water + b.water, a.oil + b.oil};
  }
  friend PhasesOf operator-(const PhasesOf& a, const PhasesOf& b) {
    return {a.water - b.water, a.oil - b.oil};
  }
  friend PhasesOf operator*(const PhasesOf& a, const PhasesOf& b) {
    return {a.water * b.water, a.oil * b.oil};
  }
  friend PhasesOf operator/(const PhasesOf& a, const PhasesOf& b) {
    return {a.water / b.water, a.oil / b.oil};
  }
  friend PhasesOf operator*(const Number& factor, const PhasesOf& a) {
    return {factor * a.water, factor * a.oil};
  }
  bool operator==(const PhasesOf& other) const { return water == other.water && oil == other.oil; }
};

using Phases = PhasesOf<double>;

}  // namespace porograph
