#include "bindings.hpp"
#include "convert.hpp"
#include "core/error.hpp"
#include "core/version.hpp"

namespace porograph::python {
namespace {

/// nanobind's own translation insists on UTF-8, and a message may quote a user's file.
template <class Error>
void translate(const std::exception_ptr& error, void* type) {
  try {
    std::rethrow_exception(error);
  } catch (const Error& caught) {
    PyErr_SetObject(static_cast<PyObject*>(type), text(caught.what()).ptr());
  }
}

template <class Error>
void bind_error(nb::module_& module, const char* name, PyObject* base, const char* doc) {
  const nb::exception<Error> type(module, name, base);
  type.attr("__doc__") = doc;
  nb::register_exception_translator(translate<Error>, type.ptr());
}

}  // namespace
}  // namespace porograph::python

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro's own signature.
NB_MODULE(_core, module) {
  using namespace porograph;
  using namespace porograph::python;
  nb::set_leak_warnings(false);  // Notebooks keep results until the interpreter is gone.
  module.def("version", [] { return text(version()); });
  bind_error<InputError>(module, "InputError", PyExc_ValueError, "Bad or unsupported input.");
  bind_error<ConvergenceError>(module, "ConvergenceError", PyExc_RuntimeError,
                               "A computation could not reach its tolerance.");
  bind_system(module);
  bind_data(module);
  bind_learning(module);
  bind_run(module);
  bind_connectivity(module);
  bind_audit(module);
  bind_ensemble(module);
}
