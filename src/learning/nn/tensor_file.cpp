#include "learning/nn/tensor_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/files.hpp"

namespace porograph::nn {
namespace {

static_assert(std::endian::native == std::endian::little);
using Json = nlohmann::json;
using Prefix = std::array<char, 8>;  // The length of the JSON header.

constexpr std::uint64_t longest_header = 1 << 22;
constexpr std::string_view advice = "Copy or make the file again.";

/// Zero unless `start` begins as safetensors do.
std::uint64_t header_length(std::string_view start) {
  Prefix prefix;
  if (start.size() <= prefix.size() || start[prefix.size()] != '{') return 0;
  start.copy(prefix.data(), prefix.size());
  const auto length = std::bit_cast<std::uint64_t>(prefix);
  return length <= longest_header ? length : 0;
}

}  // namespace

TensorFile::TensorFile(std::string_view kind, int version) {
  set_text("kind", kind);
  set_number("version", version);
}

bool TensorFile::recognise(const std::filesystem::path& path) {
  std::array<char, sizeof(Prefix) + 1> start{};
  std::ifstream(path, std::ios::binary).read(start.data(), start.size());
  return header_length({start.data(), start.size()}) > 0;
}

TensorFile TensorFile::read(const std::filesystem::path& path) {
  return parse(read_file(path), path.string());
}

TensorFile TensorFile::parse(std::string_view bytes, std::string origin) {
  TensorFile file;
  file.origin_ = std::move(origin);
  const std::uint64_t length = header_length(bytes);
  if (length == 0) {
    file.refuse("not a safetensors file; expected one from `porograph train` or `generate`");
  }
  bytes.remove_prefix(sizeof(Prefix));
  if (length > bytes.size()) file.refuse(fmt::format("cut short in its header. {}", advice));
  try {
    file.parse_contents(bytes.substr(0, length), bytes.substr(length));
  } catch (const Json::exception&) {
    file.refuse(fmt::format("its header is damaged. {}", advice));
  }
  const auto stated = file.metadata_.extract("checksum");
  if (stated && stated.mapped() != file.checksum()) {
    file.refuse(fmt::format(
        "its arrays do not match their checksum. {} If you changed them on purpose, remove "
        "`checksum` from the metadata.",
        advice));
  }
  return file;
}

void TensorFile::parse_contents(std::string_view header, std::string_view data) {
  const Json entries = Json::parse(header);
  std::size_t used = 0;
  for (const auto& [name, entry] : entries.items()) {
    if (name == "__metadata__") {
      entry.get_to(metadata_);
      continue;
    }
    const auto [begin, end] = entry.at("data_offsets").get<std::array<std::uint64_t, 2>>();
    if (begin > end || end > data.size() || (used += end - begin) > data.size()) {
      refuse(fmt::format("cut short or damaged at the array {}. {}", name, advice));
    }
    tensors_[name] = {entry.at("dtype").get<std::string>(), entry.at("shape").get<Shape>(),
                      std::string(data.substr(begin, end - begin))};
  }
}

/// FNV-1a over the arrays in the order of their names.
std::string TensorFile::checksum() const {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const auto& [name, tensor] : tensors_) {
    for (const unsigned char byte : tensor.bytes) hash = (hash ^ byte) * 0x100000001b3;
  }
  return fmt::format("{:016x}", hash);
}

std::string TensorFile::bytes() const {
  Json header{{"__metadata__", metadata_}};
  header["__metadata__"]["checksum"] = checksum();
  std::string data;
  // Doubles go first, so that every array is aligned.
  for (const bool doubles : {true, false}) {
    for (const auto& [name, tensor] : tensors_) {
      if ((tensor.type == type_name<double>()) != doubles) continue;
      header[name] = {{"dtype", tensor.type},
                      {"shape", tensor.shape},
                      {"data_offsets", {data.size(), data.size() + tensor.bytes.size()}}};
      data += tensor.bytes;
    }
  }
  std::string text = header.dump(-1, ' ', false, Json::error_handler_t::replace);
  text.resize((text.size() + 7) / 8 * 8, ' ');
  const auto prefix = std::bit_cast<Prefix>(std::uint64_t{text.size()});
  return std::string(prefix.data(), prefix.size()) + text + data;
}

void TensorFile::write(const std::filesystem::path& path) const {
  write_file(path, bytes());
}

void TensorFile::refuse(std::string_view problem) const {
  throw InputError(fmt::format("{}: {}", origin_, problem));
}

int TensorFile::expect(std::string_view expected, int newest) const {
  if (kind() != expected) refuse(fmt::format("holds a {}; expected a {}", kind(), expected));
  const int version = integer("version", 1, 1'000'000);
  if (version > newest) {
    refuse(fmt::format("is a {} of version {}, and this release reads up to {}. Update Porograph.",
                       expected, version, newest));
  }
  return version;
}

void TensorFile::set_number(const std::string& key, double number) {
  set_text(key, fmt::format("{}", number));
}

const std::string& TensorFile::text(const std::string& key) const {
  const auto found = metadata_.find(key);
  if (found == metadata_.end()) {
    refuse(fmt::format("its metadata have no `{}`; expected a file that Porograph wrote", key));
  }
  return found->second;
}

double TensorFile::number(const std::string& key) const {
  const std::string& digits = text(key);
  double value = 0.0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc{} || end != digits.data() + digits.size() || !std::isfinite(value)) {
    refuse(fmt::format("`{}` is \"{}\"; expected a number", key, digits));
  }
  return value;
}

int TensorFile::integer(const std::string& key, int least, int most) const {
  const double value = number(key);
  if (value < least || value > most || value != std::floor(value)) {
    refuse(fmt::format("`{}` is {}; expected a whole number of {} to {}", key, value, least, most));
  }
  return static_cast<int>(value);
}

template <class Item>
std::vector<Item> TensorFile::get(const std::string& name, const Shape& shape) const {
  if (!has(name)) refuse(fmt::format("the array {} is missing", name));
  const Tensor& tensor = tensors_.at(name);
  const auto fits = [](std::int64_t found, std::int64_t expected) {
    return found >= 0 && (found == expected || expected == any);
  };
  if (tensor.type != type_name<Item>() || !std::ranges::equal(tensor.shape, shape, fits)) {
    refuse(fmt::format("the array {} is {}[{}]; expected {}[{}]", name, tensor.type,
                       fmt::join(tensor.shape, ", "), type_name<Item>(), fmt::join(shape, ", ")));
  }
  double size = sizeof(Item);
  for (const std::int64_t length : tensor.shape) size *= static_cast<double>(length);
  if (size != static_cast<double>(tensor.bytes.size())) {
    refuse(fmt::format("the array {} does not fill its shape. {}", name, advice));
  }
  std::vector<Item> values(tensor.bytes.size() / sizeof(Item));
  std::ranges::copy(tensor.bytes, reinterpret_cast<char*>(values.data()));
  if (!std::ranges::all_of(values, [](Item value) { return std::isfinite(value); })) {
    refuse(fmt::format("the array {} holds a value that is not finite", name));
  }
  return values;
}

template std::vector<float> TensorFile::get(const std::string&, const Shape&) const;
template std::vector<double> TensorFile::get(const std::string&, const Shape&) const;
template std::vector<std::int32_t> TensorFile::get(const std::string&, const Shape&) const;

}  // namespace porograph::nn
