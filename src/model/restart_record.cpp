#include "model/restart_record.hpp"

#include <cereal/types/map.hpp>
#include <cstring>

#include "model/archive.hpp"

namespace porograph {
namespace {

constexpr std::string_view kind = "restart";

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
    if (mark.empty()) return;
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
    if (record.model.empty()) return;
    serialize_large(archive, record.state);
    archive(record.capillary_factors);
  });
  return record;
}

}  // namespace porograph
