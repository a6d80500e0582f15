#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace porograph::nn {

/// A safetensors file: named arrays of float, double or int32, and named pieces of text. Ours say
/// what kind of thing they hold and in which version, and carry a checksum of the arrays.
class TensorFile {
 public:
  using Shape = std::vector<std::int64_t>;
  /// In an expected shape, a length that may be anything.
  static constexpr std::int64_t any = -1;

  TensorFile(std::string_view kind, int version);

  /// Whether a file starts as safetensors do.
  static bool recognise(const std::filesystem::path& path);
  /// Throws InputError for a damaged file. Messages call it `origin`.
  static TensorFile parse(std::string_view bytes, std::string origin);
  static TensorFile read(const std::filesystem::path& path);
  std::string bytes() const;
  void write(const std::filesystem::path& path) const;

  const std::string& kind() const { return text("kind"); }
  /// Returns the version. Throws InputError for another kind or a version after `newest`.
  int expect(std::string_view kind, int newest) const;
  /// Throws InputError with the file's name before `problem`.
  [[noreturn]] void refuse(std::string_view problem) const;

  void set_text(const std::string& key, std::string_view text) { metadata_[key] = text; }
  void set_number(const std::string& key, double number);
  /// These throw InputError if the entry is missing or out of range.
  const std::string& text(const std::string& key) const;
  double number(const std::string& key) const;
  int integer(const std::string& key, int least, int most) const;
  const std::map<std::string, std::string>& metadata() const { return metadata_; }

  /// No shape means a vector.
  template <class Item>
  void put(const std::string& name, std::span<const Item> values, const Shape& shape = {}) {
    tensors_[name] = {std::string(type_name<Item>()),
                      shape.empty() ? Shape{std::ssize(values)} : shape,
                      {reinterpret_cast<const char*>(values.data()), values.size_bytes()}};
  }
  bool has(const std::string& name) const { return tensors_.contains(name); }
  /// Throws InputError if the array is missing, of another type or shape, or not finite.
  template <class Item>
  std::vector<Item> get(const std::string& name, const Shape& shape) const;

 private:
  struct Tensor {
    std::string type;
    Shape shape;
    std::string bytes;
  };

  template <class Item>
  static constexpr std::string_view type_name() {
    if constexpr (std::is_same_v<Item, float>) return "F32";
    if constexpr (std::is_same_v<Item, double>) return "F64";
    return "I32";
  }

  TensorFile() = default;
  void parse_contents(std::string_view header, std::string_view data);
  std::string checksum() const;

  std::string origin_ = "tensors";
  std::map<std::string, std::string> metadata_;
  std::map<std::string, Tensor> tensors_;
};

}  // namespace porograph::nn
