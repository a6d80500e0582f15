#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/index.hpp"

namespace porograph::python {

namespace nb = nanobind;
using namespace nb::literals;

/// An argument that NumPy can make an array of.
class ArrayLike : public nb::object {
  static bool anything(PyObject* /*object*/) { return true; }
  NB_OBJECT_DEFAULT(ArrayLike, object, "numpy.typing.ArrayLike", anything)
};

/// Borrows a contiguous float64 vector and converts anything else. None is empty.
class Doubles {
 public:
  /// Throws InputError, with `name`, for what is not a vector or a column of numbers.
  Doubles(nb::handle values, const char* name);

  std::span<const double> span() const { return {array_.data(), array_.size()}; }
  std::vector<double> vector() const { return {span().begin(), span().end()}; }

 private:
  nb::ndarray<const double, nb::c_contig, nb::device::cpu> array_;
};

/// Throws InputError unless `values` is an integer array of node numbers, with `columns` columns
/// or, for none, a vector.
std::vector<Index> indices(nb::handle values, const char* name, std::size_t columns = 0);

template <class Item>
using Array = nb::ndarray<nb::numpy, Item>;

/// Hands a vector's memory to NumPy, as a vector or as rows of `columns`.
template <class Item, class Allocator>
Array<Item> to_array(std::vector<Item, Allocator> values, std::size_t columns = 0) {
  auto* held = new std::vector<Item, Allocator>(std::move(values));
  const nb::capsule owner(held, [](void* p) noexcept { delete static_cast<decltype(held)>(p); });
  if (columns == 0) return Array<Item>(held->data(), {held->size()}, owner);
  return Array<Item>(held->data(), {held->size() / columns, columns}, owner);
}

/// A read-only view for a property, which nanobind makes keep its object alive.
template <class Item, class Allocator>
Array<const Item> view(const std::vector<Item, Allocator>& values) {
  return Array<const Item>(values.data(), {values.size()});
}

/// Text from users' files, which need not be UTF-8.
nb::str text(std::string_view bytes);
nb::typed<nb::list, nb::str> texts(std::span<const std::string> list);

}  // namespace porograph::python
