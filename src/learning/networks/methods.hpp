#pragma once

#include "engine/methods.hpp"

namespace porograph {

/// The methods that the names stand for, with or without networks; throws InputError for other
/// names. A `model` takes the place of the shipped network of its kind.
Methods choose_methods(const MethodNames& names);

}  // namespace porograph
