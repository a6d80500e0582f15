#include "model/restart_record.hpp"

#include <cereal/types/map.hpp>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "core/parallel.hpp"
#include "model/archive.hpp"

namespace porograph {
namespace {

constexpr std::string_view kind = "restart";

/// The changes in saturation, a byte each: the signed root of their share of the largest.
struct RoughChanges {
  static constexpr float steps = 127.0F;

  RoughChanges() = default;
  explicit RoughChanges(std::span<const float> changes)
      : largest(largest_of(changes)), roots(changes.size()) {
    vector_each(static_cast<Index>(roots.size()),
                [changes, root = roots.data(), scale = steps * steps / largest](Index cell) {
                  const float size = std::sqrt(scale * std::abs(changes[cell])) + 0.5F;
                  root[cell] = static_cast<std::int8_t>(std::copysign(size, changes[cell]));
                });
  }

  POROGRAPH_KERNEL static float largest_of(std::span<const float> changes) {
    float most = 1e-20F;
#pragma omp simd reduction(max : most)
    for (std::size_t cell = 0; cell < changes.size(); ++cell) {
      const float size = std::abs(changes[cell]);
      most = size > most ? size : most;
    }
    return most;
  }

  Field<float> changes() const {
    Field<float> values;
    for (const float root : roots)
      values.push_back(largest * root * std::abs(root) / (steps * steps));
    return values;
  }

  float largest = 0.0F;
  std::vector<std::int8_t> roots;
};

}  // namespace

Fingerprint RestartRecord::mark_of(const Model& model) {
  Fingerprint mark = fingerprint(model);
  for (const char* part : {"initial state", "tracers"}) mark.erase(part);
  return mark;
}

// The last word is the number of bytes.
std::vector<int> RestartRecord::encode(const Model& model, const State& state,
                                       const Fingerprint& mark) {
  const std::string bytes = archived(kind, [&](auto& archive) {
    serialize_small(archive, state);
    archive(model.aquifers, mark);
    if (mark.empty()) {
      const RoughChanges rough(state.saturation_change);
      archive(rough.largest, rough.roots);
      return;
    }
    std::vector<double> factors;
    for (const auto& scaling : model.saturation_functions.scaling)
      factors.push_back(scaling.capillary.factor);
    serialize_large(archive, state);
    archive(factors);
  });
  std::vector<int> words(bytes.size() / sizeof(int) + 2);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  words.back() = static_cast<int>(bytes.size());
  return words;
}

RestartRecord RestartRecord::decode(std::span<const int> words) {
  const std::string_view bytes(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  RestartRecord record;
  read_archive(kind, bytes.substr(0, words.empty() ? 0 : words.back()), [&](auto& archive) {
    serialize_small(archive, record.state);
    archive(record.aquifers, record.model);
    if (record.model.empty()) {
      RoughChanges rough;
      archive(rough.largest, rough.roots);
      record.state.saturation_change = rough.changes();
      return;
    }
    serialize_large(archive, record.state);
    archive(record.capillary_factors);
  });
  return record;
}

}  // namespace porograph
