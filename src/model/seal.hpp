#pragma once

#include <string>
#include <string_view>

namespace porograph {

/// `body` after a line that gives its kind, version, size and CRC-32.
std::string sealed(std::string_view kind, int version, std::string_view body);

/// The body again. Throws InputError, whose message goes on from the name of a file, if the bytes
/// are of another kind or a later version, cut short or damaged.
std::string_view unsealed(std::string_view kind, int version, std::string_view bytes);

}  // namespace porograph
