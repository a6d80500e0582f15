#pragma once

#include <stdexcept>

namespace porograph {

/// Bad or unsupported input: exit status 2. The message says where, what was found and what to do.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A computation that could not reach its tolerance: exit status 1.
struct ConvergenceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The user asked to stop.
struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("interrupted") {}
};

}  // namespace porograph
