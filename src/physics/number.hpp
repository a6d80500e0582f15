#pragma once

#include <type_traits>

// The equations of this folder are templates on their number type. It may be `double`, a dual
// number with a `value()`, or, where an equation reads no table, a vector of lanes. So they branch
// only by `? :`, and name the type of each intermediate result.
namespace porograph {

template <class Number>
double value_of(const Number& number) {
  if constexpr (std::is_arithmetic_v<Number>) {
    return number;
  } else {
    return number.value();
  }
}

/// A dual number has no value until it is given one, and lanes cannot be given one.
template <class Number>
Number zero() {
  if constexpr (std::is_class_v<Number>) {
    return Number(0.0);
  } else {
    return Number{};
  }
}

template <class Number>
Number larger(const Number& a, const Number& b) {
  return a > b ? a : b;
}

}  // namespace porograph
