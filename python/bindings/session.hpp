#pragma once

#include <atomic>
#include <exception>
#include <optional>

#include "convert.hpp"
#include "core/function_ref.hpp"
#include "core/monitor.hpp"

namespace porograph::python {

using Progress = std::optional<nb::typed<nb::callable, void(nb::str, double)>>;

/// Long work, as Python should see it: without the GIL, stopped by Ctrl-C, with warnings sent to
/// the `warnings` module. What Python raises meanwhile stops the work and comes out of `run`
/// unchanged.
class Session {
 public:
  explicit Session(int threads = 0, Progress progress = {});
  /// Another, idle, with the same threads and progress.
  Session(const Session& other) : Session(other.threads_, other.progress_) {}
  Session& operator=(const Session&) = delete;

  /// Works while this session lives.
  Monitor monitor();

  /// Throws if the session is at work already.
  void run(FunctionRef<void()> work);
  /// The same on another thread. Only the main thread hears Ctrl-C, and so it stays free to.
  void run_aside(FunctionRef<void()> work);
  template <class Work>
  auto result_of(const Work& work) {
    std::optional<decltype(work())> result;
    run([&] { result.emplace(work()); });
    return std::move(*result);
  }

  /// Calls into Python from inside the work.
  void call(FunctionRef<void()> task);

  /// Throws if another Python thread is changing what the work owns.
  void require_idle() const;

 private:
  int threads_;
  Progress progress_;
  bool busy_ = false;
  std::exception_ptr raised_;  ///< Guarded by the GIL.
  std::atomic<bool> stopped_ = false;
  std::atomic<double> next_poll_ = 0.0;
};

}  // namespace porograph::python
