#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "learning/nn/matrix.hpp"

namespace porograph::nn {

class TensorFile;

/// Where a matrix lies in the parameter buffer, and in any buffer of gradients.
struct Parameter {
  std::size_t offset = 0;
  Index rows = 0;
  Index width = 0;

  /// Some of its rows: in a weight, those that one part of a joined input meets.
  Parameter part(Index first, Index count) const {
    return {offset + static_cast<std::size_t>(first) * padded(width), count, width};
  }
};

/// y = x weight + bias: the weight has a row for each input.
struct Linear {
  Parameter weight;
  Parameter bias;
};

struct Normalisation {
  Parameter gain;
  Parameter bias;
};

/// All of a model's numbers, in one buffer.
class Parameters {
 public:
  /// A matrix that starts uniform within `spread` of `centre`.
  Parameter add(std::string name, Index rows, Index width, float centre, float spread);
  /// Starts within `gain` / sqrt(inputs) of zero; a gain of 1 is PyTorch's default.
  Linear add_linear(const std::string& name, Index inputs, Index outputs, float gain = 1.0F);
  Normalisation add_normalisation(const std::string& name, Index width);

  /// Draws the starting values.
  void initialise(std::uint64_t seed);

  /// The number of trainable values.
  std::size_t count() const;
  /// The buffer, which is longer than that: the padding and its gradient are always zero.
  std::span<float> values() { return values_; }
  std::span<const float> values() const { return values_; }

  /// Writes each matrix as an array called `prefix` and its name.
  void store(TensorFile& file, const std::string& prefix = "") const {
    store(file, prefix, values_);
  }
  /// Throws InputError if an array is missing or of another shape.
  void load(const TensorFile& file, const std::string& prefix = "") { load(file, prefix, values_); }
  /// The same for another buffer of this layout, such as a gradient.
  void store(TensorFile& file, const std::string& prefix, std::span<const float> buffer) const;
  void load(const TensorFile& file, const std::string& prefix, std::span<float> buffer) const;

 private:
  struct Entry {
    std::string name;
    Parameter place;
    float centre;
    float spread;
  };

  std::vector<Entry> entries_;
  Floats values_;
};

}  // namespace porograph::nn
