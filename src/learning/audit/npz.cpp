#include "learning/audit/npz.hpp"

#include <fmt/format.h>
#include <zip.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <functional>
#include <numeric>

#include "core/error.hpp"

namespace porograph::audit {
namespace {

using Shape = NpzFile::Shape;
constexpr std::string_view suffix = ".npy";

/// One array in the archive: the magic string, a version, a Python dict and the raw values.
class Entry {
 public:
  Entry(const NpzFile& file, zip* archive, const std::string& name)
      : file_(file),
        name_(name),
        stream_(zip_fopen(archive, (name + std::string(suffix)).c_str(), 0), zip_fclose) {
    if (!stream_) refuse(fmt::format("cannot be opened: {}", zip_strerror(archive)));
    const std::string start = take(10);
    if (!start.starts_with("\x93NUMPY\x01")) refuse("is not a NumPy array of numbers");
    header_ =
        take(static_cast<unsigned char>(start[8]) + 256U * static_cast<unsigned char>(start[9]));
  }

  [[noreturn]] void refuse(std::string_view problem) const {
    file_.refuse(fmt::format("{} {}", name_, problem));
  }

  /// The text of the header between `before` and the next `after`.
  std::string_view field(std::string_view before, char after) const {
    const std::size_t at = header_.find(before);
    const std::size_t end = at == std::string::npos ? at : header_.find(after, at + before.size());
    if (end == std::string::npos) refuse("is not a NumPy array of numbers");
    return std::string_view(header_).substr(at + before.size(), end - at - before.size());
  }

  Shape shape() const {
    const std::string_view text = field("'shape': (", ')');
    Shape shape;
    for (std::size_t at = 0; at < text.size(); at = text.find_first_not_of(", ", at)) {
      const auto [end, error] = std::from_chars(&text[at], text.end(), shape.emplace_back());
      if (error != std::errc()) refuse("has a damaged shape");
      at = end - text.data();
    }
    return shape;
  }

  template <class Item>
  std::vector<double> values(std::size_t count) {
    const std::string bytes = take(count * sizeof(Item));
    // The library compares the checksum when it reaches the end.
    char extra = 0;
    if (zip_fread(stream_.get(), &extra, 1) != 0) refuse("is damaged; save it again");
    std::vector<double> values(count);
    for (std::size_t i = 0; i < count; ++i) {
      Item item;
      std::memcpy(&item, &bytes[i * sizeof(Item)], sizeof(Item));
      values[i] = static_cast<double>(item);
    }
    return values;
  }

 private:
  std::string take(std::size_t size) {
    std::string bytes(size, '\0');
    if (zip_fread(stream_.get(), bytes.data(), size) != std::ssize(bytes)) {
      refuse("is cut short or damaged; save it again");
    }
    return bytes;
  }

  const NpzFile& file_;
  std::string name_;
  std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> stream_;
  std::string header_;
};

std::string text_of(const Shape& shape) {
  return fmt::format("({})", fmt::join(shape, ", "));
}

std::vector<double> transposed(const std::vector<double>& values, std::size_t rows) {
  std::vector<double> result(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    result[i % rows * (values.size() / rows) + i / rows] = values[i];
  }
  return result;
}

}  // namespace

NpzFile::NpzFile(const std::filesystem::path& path) : origin_(path.string()) {
  int code = 0;
  zip* archive = zip_open(path.c_str(), ZIP_RDONLY, &code);
  if (archive == nullptr) {
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    const std::string cause = zip_error_strerror(&error);
    zip_error_fini(&error);
    refuse(fmt::format("{}; expected a file from numpy.savez", cause));
  }
  archive_.reset(archive, zip_discard);
  for (zip_int64_t entry = 0; entry < zip_get_num_entries(archive, 0); ++entry) {
    const char* text = zip_get_name(archive, entry, 0);
    const std::string_view name = text != nullptr ? text : "";
    if (!name.ends_with(suffix)) {
      refuse(fmt::format("it holds '{}'; expected a file from numpy.savez", name));
    }
    names_.emplace_back(name.substr(0, name.size() - suffix.size()));
  }
}

bool NpzFile::has(std::string_view name) const {
  return std::ranges::find(names_, name) != names_.end();
}

std::vector<double> NpzFile::read(const std::string& name, const std::vector<Shape>& accepted,
                                  std::string_view meaning) const {
  if (!has(name)) refuse(fmt::format("it has no array named {}; expected {}", name, meaning));
  Entry entry(*this, archive_.get(), name);
  const Shape shape = entry.shape();
  if (std::ranges::find(accepted, shape) == accepted.end()) {
    entry.refuse(fmt::format("has the shape {}; expected {}: {}", text_of(shape),
                             text_of(accepted.front()), meaning));
  }
  const std::size_t count =
      std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
  const std::string_view type = entry.field("'descr': '", '\'');
  const auto values = [&] {
    if (type == "<f8") return entry.values<double>(count);
    if (type == "<f4") return entry.values<float>(count);
    if (type == "<i8") return entry.values<std::int64_t>(count);
    if (type == "<i4") return entry.values<std::int32_t>(count);
    entry.refuse(fmt::format("has the type {}; expected float32, float64, int32 or int64", type));
  };
  const bool by_columns = entry.field("'fortran_order': ", ',') == "True" && shape.size() > 1;
  return by_columns ? transposed(values(), shape[0]) : values();
}

void NpzFile::refuse(std::string_view problem) const {
  throw InputError(fmt::format("{}: {}", origin_, problem));
}

}  // namespace porograph::audit
