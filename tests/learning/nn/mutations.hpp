#pragma once

#include <gtest/gtest.h>

#include <array>
#include <string>

#include "core/error.hpp"
#include "core/function_ref.hpp"
#include "core/random.hpp"

namespace porograph::testing {

/// A safetensors file with one to three random faults, half of them in its header.
inline std::string mutate(std::string bytes, Random& random) {
  constexpr std::array words{"-1", "0",  "1e99", "4294967296", "18446744073709551615", "null",
                             "[]", "{}", "nan",  "\"",         "\xff\xff\xff\x7f",     "F64"};
  const std::size_t header = bytes.rfind("]}}");
  for (std::size_t faults = 1 + random.below(3); faults > 0 && !bytes.empty(); --faults) {
    const std::size_t at =
        random.below(random.below(2) == 0 ? bytes.size() : std::min(header, bytes.size()));
    const std::string word = words[random.below(words.size())];
    const std::size_t digit = bytes.find_first_of("0123456789", at);
    const std::size_t kind = random.below(12);
    if (kind == 0) {
      bytes.resize(at);
    } else if (kind == 1) {
      bytes.erase(at, random.below(9));
    } else if (kind < 5) {
      bytes.replace(at, word.size(), word);
    } else if (kind < 8 && digit != std::string::npos) {
      bytes[digit] = static_cast<char>('0' + random.below(10));
    } else {
      bytes[at] = static_cast<char>(bytes[at] ^ (1 << random.below(8)));
    }
  }
  return bytes;
}

/// Gives `use` damaged copies of a file; it must return or throw InputError. Their checksum is
/// hidden, so that the damage reaches the checks behind it.
inline void expect_survives_mutations(std::string bytes, int copies,
                                      FunctionRef<void(const std::string&)> use) {
  bytes[bytes.find("\"checksum\"") + 1] = 'x';
  use(bytes);
  Random random(1);
  int refused = 0;
  for (int copy = 0; copy < copies; ++copy) {
    try {
      use(mutate(bytes, random));
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, copies / 4);
  EXPECT_LT(refused, copies);
}

}  // namespace porograph::testing
