#include "learning/nn/tape.hpp"

#include <algorithm>
#include <cassert>

#include "core/parallel.hpp"

namespace porograph::nn {
namespace {

/// A layer's input, weights and output then fit the first-level cache together.
constexpr Index tile_rows = 48;
constexpr Index task_rows = 12 * tile_rows;

std::size_t size_of(Value shape) {
  return static_cast<std::size_t>(shape.rows) * padded(shape.width);
}

bool reads_whole(const Operation& operation, std::size_t input) {
  return operation.rule->untiled || ((operation.rule->whole >> input) & 1) != 0;
}

float* thread_scratch(std::size_t size) {
  thread_local Floats scratch;
  if (scratch.size() < size) scratch.resize(size);
  return scratch.data();
}

}  // namespace

float* Tape::Pool::take(std::size_t size) {
  // The smallest free buffer that is large enough, or else the largest, which then grows.
  Buffer* best = nullptr;
  for (Buffer& buffer : buffers_) {
    if (buffer.taken) continue;
    const bool better =
        !best || (best->size < size ? buffer.size > best->size
                                    : buffer.size >= size && buffer.size < best->size);
    if (better) best = &buffer;
  }
  if (!best) best = &buffers_.emplace_back();
  if (!best->data || best->size < size) {
    *best = {};
    best->data.reset(CacheAligned<float>().allocate(size));
    best->size = size;
  }
  best->taken = true;
  return best->data.get();
}

void Tape::Pool::give_back(const float* data) {
  for (Buffer& buffer : buffers_) {
    if (buffer.data.get() == data) buffer.taken = false;
  }
}

void Tape::Pool::give_back_all() {
  for (Buffer& buffer : buffers_) buffer.taken = false;
}

std::size_t Tape::Pool::bytes() const {
  std::size_t size = 0;
  for (const Buffer& buffer : buffers_) size += buffer.size;
  return size * sizeof(float);
}

void Tape::start(const Parameters& parameters, Mode mode) {
  parameters_ = &parameters;
  mode_ = mode;
  nodes_.clear();
  pool_.give_back_all();
}

Value Tape::add(Node node, Index rows, Index width) {
  node.shape = {static_cast<int>(nodes_.size()), rows, width};
  return nodes_.emplace_back(node).shape;
}

// Inputs and parameters are never written to, and never enter the pool: they are kept.
Value Tape::input(const Matrix& matrix, bool differentiable) {
  Node node;
  node.needs_gradient = differentiable && training();
  node.shared = node.kept = true;
  node.value.buffer = const_cast<float*>(matrix.data());
  return add(node, matrix.rows(), matrix.width());
}

Value Tape::parameter(Parameter parameter) {
  Node node;
  node.parameter = static_cast<std::ptrdiff_t>(parameter.offset);
  node.needs_gradient = training();
  node.weights_only = node.shared = node.kept = true;
  node.value.buffer = const_cast<float*>(parameters_->values().data()) + parameter.offset;
  return add(node, parameter.rows, parameter.width);
}

Value Tape::record(const Operation& operation, Index rows, Index width) {
  Node node;
  node.operation = operation;
  node.weights_only = true;
  node.shared = operation.scatter || operation.rule->untiled;
  for (const Value input : operation.inputs) {
    if (!input) continue;
    node.weights_only &= nodes_[input.id].weights_only;
    node.needs_gradient |= operation.rule->backward && needs_gradient(input);
  }
  return add(node, rows, width);
}

bool Tape::joins_last_stage(const Node& node, Index rows) const {
  if (stages_.empty()) return false;
  const Stage& stage = stages_.back();
  const Operation& operation = node.operation;
  if (stage.rows != rows || stage.untiled || operation.rule->untiled) return false;
  if (stage.scatter && operation.scatter && stage.scatter != operation.scatter) return false;
  for (std::size_t i = 0; i < operation.inputs.size(); ++i) {
    if (!operation.inputs[i]) continue;
    const Node& input = nodes_[operation.inputs[i].id];
    const bool unfinished = input.stage == std::ssize(stages_) - 1;
    if (unfinished && (reads_whole(operation, i) || input.operation.scatter)) return false;
  }
  return true;
}

void Tape::note_reads(int reader) {
  const Node& node = nodes_[reader];
  for (std::size_t i = 0; i < node.operation.inputs.size(); ++i) {
    if (!node.operation.inputs[i]) continue;
    Node& input = nodes_[node.operation.inputs[i].id];
    assert(reads_whole(node.operation, i) || input.shape.rows == stages_.back().rows);
    input.last_reader = reader;
    input.shared |= input.stage != node.stage;
    input.kept |= node.needs_gradient && ((node.operation.rule->saved >> i) & 1) != 0;
    if (reads_whole(node.operation, i)) input.last_whole_stage = node.stage;
  }
}

void Tape::plan() {
  // Work on weights alone goes first, where it splits no stage.
  order_.clear();
  for (const bool weights_only : {true, false}) {
    for (const Node& node : nodes_) {
      if (node.operation.rule && node.weights_only == weights_only) order_.push_back(node.shape.id);
    }
  }
  stages_.clear();
  for (const int& id : order_) {
    Node& node = nodes_[id];
    const Graph* scatter = node.operation.scatter;
    const Index rows = scatter ? scatter->edge_count() : node.shape.rows;
    if (!joins_last_stage(node, rows)) {
      stages_.push_back({{&id, 0}, rows, node.operation.rule->untiled});
    }
    Stage& stage = stages_.back();
    stage.nodes = {stage.nodes.data(), stage.nodes.size() + 1};
    if (scatter) stage.scatter = scatter;
    node.stage = static_cast<int>(stages_.size()) - 1;
    note_reads(id);
  }
}

float* Tape::zeroed(Value shape) {
  float* buffer = pool_.take(size_of(shape));
  std::fill_n(buffer, size_of(shape), 0.0F);
  return buffer;
}

void Tape::place_values(Stage& stage) {
  spent_.clear();
  for (const int id : stage.nodes) {
    Node& node = nodes_[id];
    // A tile may overwrite rows that it has finished with, and that no other tile reads.
    const auto vacant = std::ranges::find_if(spent_, [&](int other) {
      return nodes_[other].last_whole_stage != node.stage &&
             padded(nodes_[other].shape.width) == padded(node.shape.width);
    });
    if (node.operation.scatter) {
      node.value.buffer = zeroed(node.shape);
    } else if (!node.shared && !node.kept) {
      node.value.scratch = stage.scratch;
      stage.scratch += tile_rows * padded(node.shape.width);
    } else if (vacant != spent_.end()) {
      node.value.buffer = nodes_[*vacant].value.buffer;
      spent_.erase(vacant);
    } else {
      node.value.buffer = pool_.take(size_of(node.shape));
    }
    for (const Value value : node.operation.inputs) {
      if (!value) continue;
      Node& input = nodes_[value.id];
      if (input.last_reader != id || input.kept || !input.shared) continue;
      input.last_reader = -1;
      spent_.push_back(value.id);
    }
  }
}

void Tape::run_forward(const Stage& stage) const {
  const Index step = stage.untiled ? stage.rows : tile_rows;
  const auto run_rows = [&](Index begin, Index end) {
    float* scratch = thread_scratch(stage.scratch);
    for (; begin < end; begin += step) {
      Tile tile(nodes_.data(), scratch, begin, std::min(step, end - begin));
      for (const int id : stage.nodes) {
        tile.node_ = &nodes_[id];
        tile.node_->operation.rule->forward(tile);
      }
    }
    return 0.0;
  };
  if (stage.scatter) {
    stage.scatter->scatter(run_rows);
  } else if (stage.untiled) {
    run_rows(0, stage.rows);
  } else {
    parallel_for((stage.rows + task_rows - 1) / task_rows, [&](std::size_t task) {
      const auto begin = static_cast<Index>(task * task_rows);
      run_rows(begin, std::min(begin + task_rows, stage.rows));
    });
  }
}

void Tape::forward(std::span<const Value> outputs) {
  plan();
  for (const Value output : outputs) nodes_[output.id].shared = nodes_[output.id].kept = true;
  for (Stage& stage : stages_) {
    place_values(stage);
    run_forward(stage);
    for (const int id : spent_) pool_.give_back(nodes_[id].value.buffer);
  }
  if (!training()) return;
  for (const Value output : outputs) nodes_[output.id].gradient.buffer = zeroed(output);
}

View Tape::value(Value output) const {
  return {nodes_[output.id].value.buffer, output.rows, output.width};
}

View Tape::gradient(Value value) const {
  return {nodes_[value.id].gradient.buffer, value.rows, value.width};
}

void Tape::place_gradients(Stage& stage) {
  const auto provide = [&](Node& node) {
    if (node.needs_gradient && node.shared && !node.gradient.buffer) {
      node.gradient.buffer = zeroed(node.shape);
    }
  };
  // The backward pass reads no value from the scratch, so gradients take it over.
  stage.scratch = 0;
  for (const int id : stage.nodes) {
    Node& node = nodes_[id];
    if (!node.needs_gradient) continue;
    provide(node);
    for (const Value input : node.operation.inputs) {
      if (input) provide(nodes_[input.id]);
    }
    if (node.shared) continue;
    node.gradient.scratch = stage.scratch;
    stage.scratch += tile_rows * padded(node.shape.width);
  }
}

void Tape::run_backward(const Stage& stage) const {
  const Index step = stage.untiled ? stage.rows : tile_rows;
  float* scratch = thread_scratch(stage.scratch);
  for (Index begin = 0; begin < stage.rows; begin += step) {
    std::fill_n(scratch, stage.scratch, 0.0F);
    Tile tile(nodes_.data(), scratch, begin, std::min(step, stage.rows - begin));
    for (auto id = stage.nodes.rbegin(); id != stage.nodes.rend(); ++id) {
      tile.node_ = &nodes_[*id];
      if (tile.node_->needs_gradient) tile.node_->operation.rule->backward(tile);
    }
  }
}

void Tape::backward(std::span<float> gradient) {
  assert(training() && gradient.size() == parameters_->values().size());
  for (Node& node : nodes_) {
    if (node.parameter >= 0) node.gradient.buffer = gradient.data() + node.parameter;
  }
  for (auto stage = stages_.rbegin(); stage != stages_.rend(); ++stage) {
    place_gradients(*stage);
    run_backward(*stage);
    for (const int id : stage->nodes) {
      if (nodes_[id].gradient.buffer) pool_.give_back(nodes_[id].gradient.buffer);
    }
  }
}

}  // namespace porograph::nn
