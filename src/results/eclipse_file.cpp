#include "results/eclipse_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstring>

#include "core/simd.hpp"

namespace porograph {
namespace {

constexpr std::size_t buffer_size = 1 << 17;
constexpr std::size_t numbers_in_record = 1000;
constexpr std::size_t words_in_record = 105;
constexpr std::size_t word_length = 8;

template <class Bits>
void copy_swapped(const void* from, char* to, std::size_t count) {
  for (std::size_t at = 0; at < count * sizeof(Bits); at += sizeof(Bits)) {
    Bits bits;
    std::memcpy(&bits, static_cast<const char*>(from) + at, sizeof bits);
    bits = sizeof bits == 4 ? __builtin_bswap32(bits) : __builtin_bswap64(bits);
    std::memcpy(to + at, &bits, sizeof bits);
  }
}

POROGRAPH_KERNEL void copy_big_endian(const void* from, char* to, std::size_t count,
                                      std::size_t size) {
  size == 4 ? copy_swapped<std::uint32_t>(from, to, count)
            : copy_swapped<std::uint64_t>(from, to, count);
}

void copy_count(std::size_t count, char* to) {
  const auto number = static_cast<std::uint32_t>(count);
  copy_swapped<std::uint32_t>(&number, to, 1);
}

void copy_padded(std::string_view text, char* to, std::size_t length) {
  std::fill_n(to, length, ' ');
  text.copy(to, length);
}

}  // namespace

EclipseFile::EclipseFile(std::filesystem::path path)
    : path_(std::move(path)), stream_(path_, std::ios::binary), buffer_(buffer_size) {
  check();
}

void EclipseFile::write(std::string_view name, std::span<const int> values) {
  write_numbers(name, "INTE", values);
}

void EclipseFile::write(std::string_view name, std::span<const float> values) {
  write_numbers(name, "REAL", values);
}

void EclipseFile::write(std::string_view name, std::span<const double> values) {
  write_numbers(name, "DOUB", values);
}

void EclipseFile::write_flags(std::string_view name, const std::vector<bool>& values) {
  std::vector<int> numbers;
  numbers.reserve(values.size());
  for (const bool value : values) numbers.push_back(value ? -1 : 0);
  write_numbers<int>(name, "LOGI", numbers);
}

void EclipseFile::write_marker(std::string_view name) {
  write_header(name, 0, "MESS");
}

void EclipseFile::write(std::string_view name, std::span<const std::string> values) {
  constexpr std::size_t longest = 999;
  std::size_t length = word_length;
  for (const std::string& value : values) length = std::clamp(value.size(), length, longest);
  write_header(name, values.size(), length == word_length ? "CHAR" : fmt::format("C{:03}", length));
  for (std::size_t first = 0; first < values.size(); first += words_in_record) {
    const std::size_t count = std::min(words_in_record, values.size() - first);
    char* record = add_record(count * length);
    for (std::size_t n = 0; n < count; ++n)
      copy_padded(values[first + n], record + n * length, length);
  }
}

template <class Number>
void EclipseFile::write_numbers(std::string_view name, std::string_view type,
                                std::span<const Number> values) {
  write_header(name, values.size(), type);
  for (std::size_t first = 0; first < values.size(); first += numbers_in_record) {
    const std::size_t count = std::min(numbers_in_record, values.size() - first);
    copy_big_endian(&values[first], add_record(count * sizeof(Number)), count, sizeof(Number));
  }
}

void EclipseFile::write_header(std::string_view name, std::size_t count, std::string_view type) {
  char* record = add_record(word_length + 8);
  copy_padded(name, record, word_length);
  copy_count(count, record + word_length);
  copy_padded(type, record + word_length + 4, 4);
}

/// Room for a record, between two copies of its size.
char* EclipseFile::add_record(std::size_t size) {
  if (used_ + size + 8 > buffer_.size()) flush();
  char* record = buffer_.data() + used_;
  copy_count(size, record);
  copy_count(size, record + 4 + size);
  used_ += size + 8;
  return record + 4;
}

void EclipseFile::flush() {
  stream_.write(buffer_.data(), static_cast<std::streamsize>(used_));
  used_ = 0;
  check();
}

void EclipseFile::close() {
  flush();
  stream_.close();
  check();
}

void EclipseFile::check() const {
  if (stream_) return;
  throw std::runtime_error(
      fmt::format("cannot write {}: {}. Free some space or choose another place with -o.",
                  path_.filename().string(), std::strerror(errno)));
}

}  // namespace porograph
