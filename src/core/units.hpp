#pragma once

/// Everything inside the engine is SI. Multiply by one of these to get there.
namespace porograph::units {

inline constexpr double day = 86400.0;
inline constexpr double bar = 1e5;
inline constexpr double centipoise = 1e-3;
inline constexpr double millidarcy = 1e-10 / 101325.0;
inline constexpr double foot = 0.3048;
inline constexpr double pound = 0.45359237;
inline constexpr double gravity = 9.80665;
inline constexpr double inch = 2.54 * 0.01;
inline constexpr double psi = pound * gravity / (inch * inch);
inline constexpr double barrel = 0.158987294928;

}  // namespace porograph::units
