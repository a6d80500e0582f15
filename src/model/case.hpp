#pragma once

#include <memory>

#include "model/model.hpp"
#include "model/moment.hpp"
#include "model/schedule.hpp"

namespace porograph {

/// All that decides a forecast.
struct Case : Model {
  Schedule schedule;
  std::shared_ptr<const Moment> restart;  ///< Where it starts, if not from the initial state.
};

}  // namespace porograph
