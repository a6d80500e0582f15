#include "model/restart_record.hpp"

#include <cstring>

#include "model/archive.hpp"

namespace porograph {
namespace {

constexpr std::string_view kind = "restart";

}  // namespace

// The last word is the number of bytes.
std::vector<int> RestartRecord::encode(const Model& model, const State& state) {
  const std::string bytes = archived(kind, [&](auto& archive) {
    serialize_small(archive, state);
    archive(model.aquifers);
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
    archive(record.aquifers);
  });
  return record;
}

}  // namespace porograph
