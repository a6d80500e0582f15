#pragma once

#include <map>
#include <string>

#include "model/model.hpp"

namespace porograph {

/// A number for each part of a model, by name. Unlike a hash it hardly moves with rounding, so the
/// same deck has the same on another machine and in another release; but a change of a part in ten
/// thousand in any one value shows.
using Fingerprint = std::map<std::string, double>;

Fingerprint fingerprint(const Model& model);

/// The names of the parts that differ, with commas between them; empty if none does.
std::string differences(const Fingerprint& a, const Fingerprint& b);

}  // namespace porograph
