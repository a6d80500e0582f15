#pragma once

#include <string_view>

namespace porograph {

std::string_view version();

}  // namespace porograph
