#pragma once

#include <string>

#include "model/controls.hpp"
#include "model/model.hpp"

// Controls as the text of a SCHEDULE section, in the model's units.
namespace porograph::deck {

/// The keywords that define a group below its parent, and give it its limits.
std::string group_keywords(const Controls& controls, Index group, const Model& model);

/// Those that drill, complete and control a well.
std::string well_keywords(const Controls& controls, Index well, const Model& model);

/// WHISTCTL, if the controls have any.
std::string history_keywords(const Controls& controls);

}  // namespace porograph::deck
