#include "model/seal.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <sstream>

#include "core/error.hpp"

namespace porograph {
namespace {

std::string header_of(std::string_view kind, int version, std::string_view body) {
  return fmt::format("porograph {} {} {} {:08x}\n", kind, version, body.size(),
                     crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

}  // namespace

std::string sealed(std::string_view kind, int version, std::string_view body) {
  return header_of(kind, version, body).append(body);
}

std::string_view unsealed(std::string_view kind, int version, std::string_view bytes) {
  const std::string start = fmt::format("porograph {} ", kind);
  if (!start.starts_with(bytes.substr(0, start.size())))
    throw InputError(fmt::format("this is not a Porograph {} file", kind));
  const std::size_t line_end = bytes.find('\n');
  if (line_end == std::string_view::npos) throw InputError("it is cut short, in its first line");

  int found = 0;
  std::size_t size = 0;
  std::istringstream(std::string(bytes.substr(start.size(), 64))) >> found >> size;
  const std::string_view body = bytes.substr(line_end + 1);
  if (found > version) {
    throw InputError(
        fmt::format("it is of version {}, and this release reads up to {}; upgrade "
                    "Porograph",
                    found, version));
  }
  if (bytes.starts_with(header_of(kind, version, body))) return body;
  if (body.size() < size)
    throw InputError(fmt::format("it is cut short, at {} of {} bytes", body.size(), size));
  throw InputError("it is damaged: its checksum does not match");
}

}  // namespace porograph
