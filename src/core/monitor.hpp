#pragma once

#include <functional>
#include <string_view>

namespace porograph {

/// How long work talks to its caller. Either function may be empty, and may be called from any
/// thread.
struct Monitor {
  /// Hears what is being done and the share of it that is done. Throws to stop the work.
  std::function<void(std::string_view stage, double fraction)> on_progress;
  /// Hears what the user should know but that does not stop the work.
  std::function<void(std::string_view message)> on_warning;

  void progress(std::string_view stage, double fraction) const {
    if (on_progress) on_progress(stage, fraction);
  }
  void warn(std::string_view message) const {
    if (on_warning) on_warning(message);
  }
};

}  // namespace porograph
