#pragma once

#include <map>
#include <memory>
#include <optional>

#include "convert.hpp"
#include "learning/audit/dataset.hpp"
#include "learning/networks/network_features.hpp"
#include "system.hpp"

namespace porograph::python {

/// Building an encoder costs more than using it, so the samples of one source share theirs.
using Encoders = std::map<std::shared_ptr<const Grid>, NetworkEncoder>;

/// One pressure step for Python, which may keep it for as long as it likes.
struct Sample {
  struct Features {
    std::vector<float> nodes, edges;
    std::vector<double> base_pressure;
    double pressure_unit, flux_unit;
  };

  std::shared_ptr<const audit::Question> question;
  std::shared_ptr<Encoders> encoders;
  std::shared_ptr<const audit::Prediction> answer{};  ///< In training data only.

  // Made when first asked for.
  std::shared_ptr<System> system{};
  std::optional<Features> features{};
};

/// A callable that takes a Sample and returns a pressure, or a dict of pressure, flux and
/// saturation.
using Callable = nb::typed<nb::callable, nb::object(Sample)>;

/// Needs the GIL.
audit::Prediction predict(const Callable& model, audit::Question question,
                          const std::shared_ptr<Encoders>& encoders);

/// The name of a reservoir that has no file.
std::string name_of(const Reservoir& reservoir);

}  // namespace porograph::python
