#pragma once

#include <nanobind/nanobind.h>

namespace porograph::python {

void bind_system(nanobind::module_& module);
void bind_data(nanobind::module_& module);
void bind_learning(nanobind::module_& module);
void bind_run(nanobind::module_& module);
void bind_connectivity(nanobind::module_& module);
void bind_audit(nanobind::module_& module);
void bind_ensemble(nanobind::module_& module);

}  // namespace porograph::python
