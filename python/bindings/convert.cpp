#include "convert.hpp"

#include <fmt/core.h>

#include <cstdint>
#include <limits>

#include "core/error.hpp"

namespace porograph::python {
namespace {

nb::object as_numpy(nb::handle values, const char* name, std::string_view kinds,
                    std::string_view expected) {
  nb::object source = nb::borrow(values);
  if (nb::hasattr(source, "detach")) source = source.attr("detach")().attr("cpu")();  // A tensor.
  nb::object array = nb::module_::import_("numpy").attr("asarray")(source);
  const nb::object type = array.attr("dtype");
  const bool empty = nb::cast<std::size_t>(array.attr("size")) == 0;
  if (!empty && kinds.find(nb::str(type.attr("kind")).c_str()) == std::string_view::npos) {
    throw InputError(
        fmt::format("{} has the type {}; expected {}", name, nb::str(type).c_str(), expected));
  }
  return array;
}

[[noreturn]] void refuse_shape(nb::handle array, const char* name, std::string_view expected) {
  throw InputError(fmt::format("{} has the shape {}; expected {}", name,
                               nb::repr(array.attr("shape")).c_str(), expected));
}

}  // namespace

Doubles::Doubles(nb::handle values, const char* name) {
  if (values.is_none()) return;
  if (nb::try_cast(values, array_, false) && array_.ndim() == 1) return;
  const nb::object array = as_numpy(values, name, "fiu", "real numbers");
  array_ = nb::cast<decltype(array_)>(array.attr("astype")("float64", "order"_a = "C"));
  const bool column = array_.ndim() == 2 && array_.shape(1) == 1;
  if (array_.ndim() != 1 && !column) refuse_shape(array, name, "a vector");
}

std::vector<Index> indices(nb::handle values, const char* name, std::size_t columns) {
  const nb::object array = as_numpy(values, name, "iu", "integers that number nodes");
  const auto wide = nb::cast<nb::ndarray<const std::int64_t, nb::c_contig>>(
      array.attr("astype")("int64", "order"_a = "C", "copy"_a = false));
  const bool fits = columns == 0 ? wide.ndim() == 1 : wide.ndim() == 2 && wide.shape(1) == columns;
  if (!fits && wide.size() > 0) {
    refuse_shape(array, name, columns == 0 ? "a vector" : fmt::format("(m, {})", columns));
  }
  std::vector<Index> result;
  result.reserve(wide.size());
  for (const std::int64_t index : std::span(wide.data(), wide.size())) {
    if (index < 0 || index > std::numeric_limits<Index>::max()) {
      throw InputError(fmt::format("{} holds {}, which is no node", name, index));
    }
    result.push_back(static_cast<Index>(index));
  }
  return result;
}

nb::str text(std::string_view bytes) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "replace"));
}

nb::typed<nb::list, nb::str> texts(std::span<const std::string> list) {
  nb::list result;
  for (const std::string& item : list) result.append(text(item));
  return result;
}

}  // namespace porograph::python
