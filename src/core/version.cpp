#include "core/version.hpp"

namespace porograph {

std::string_view version() {
  return POROGRAPH_VERSION;
}

}  // namespace porograph
