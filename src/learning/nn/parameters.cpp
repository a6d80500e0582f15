#include "learning/nn/parameters.hpp"

#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "learning/nn/tensor_file.hpp"

namespace porograph::nn {
namespace {

template <class Item>
std::span<Item> row_of(std::span<Item> buffer, Parameter place, Index row) {
  return buffer.subspan(place.part(row, 1).offset, place.width);
}

}  // namespace

Parameter Parameters::add(std::string name, Index rows, Index width, float centre, float spread) {
  const Parameter place{values_.size(), rows, width};
  values_.resize(place.part(rows, 0).offset);
  entries_.push_back({std::move(name), place, centre, spread});
  return place;
}

Linear Parameters::add_linear(const std::string& name, Index inputs, Index outputs, float gain) {
  const float spread = gain / std::sqrt(static_cast<float>(inputs));
  return {add(name + ".weight", inputs, outputs, 0.0F, spread),
          add(name + ".bias", 1, outputs, 0.0F, spread)};
}

Normalisation Parameters::add_normalisation(const std::string& name, Index width) {
  return {add(name + ".weight", 1, width, 1.0F, 0.0F), add(name + ".bias", 1, width, 0.0F, 0.0F)};
}

void Parameters::initialise(std::uint64_t seed) {
  Random random(seed);
  for (const Entry& entry : entries_) {
    for (Index row = 0; row < entry.place.rows; ++row) {
      for (float& value : row_of(values(), entry.place, row)) {
        value = entry.centre + entry.spread * static_cast<float>(random.uniform(-1.0, 1.0));
      }
    }
  }
}

std::size_t Parameters::count() const {
  std::size_t count = 0;
  for (const Entry& entry : entries_) count += entry.place.rows * entry.place.width;
  return count;
}

void Parameters::store(TensorFile& file, const std::string& prefix,
                       std::span<const float> buffer) const {
  for (const Entry& entry : entries_) {
    std::vector<float> packed;
    for (Index row = 0; row < entry.place.rows; ++row) {
      const auto values = row_of(buffer, entry.place, row);
      packed.insert(packed.end(), values.begin(), values.end());
    }
    file.put<float>(prefix + entry.name, packed, {entry.place.rows, entry.place.width});
  }
}

void Parameters::load(const TensorFile& file, const std::string& prefix,
                      std::span<float> buffer) const {
  for (const Entry& entry : entries_) {
    const Parameter& place = entry.place;
    const auto packed = file.get<float>(prefix + entry.name, {place.rows, place.width});
    for (Index row = 0; row < place.rows; ++row) {
      std::copy_n(&packed[row * place.width], place.width, row_of(buffer, place, row).begin());
    }
  }
}

}  // namespace porograph::nn
