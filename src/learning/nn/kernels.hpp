#pragma once

#include "learning/nn/tape.hpp"

namespace porograph::nn {

/// The rules behind operations.hpp, compiled for one instruction set.
struct Kernels {
  Rule linear, transpose, silu, layer_norm, add, subtract, multiply, scale_rows, mix, join_ends,
      exchange;
};

/// Those in use: at first the best that this processor runs.
const Kernels& kernels();

/// For tests: whether to use those that every processor runs.
void use_portable_kernels(bool portable);

}  // namespace porograph::nn
