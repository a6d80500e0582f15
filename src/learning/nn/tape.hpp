#pragma once

#include <array>
#include <initializer_list>
#include <memory>
#include <span>
#include <vector>

#include "learning/nn/matrix.hpp"
#include "learning/nn/parameters.hpp"
#include "numerics/graph/graph.hpp"

namespace porograph::nn {

/// A matrix on a tape. One made by default stands for an input left out.
struct Value {
  int id = -1;
  Index rows = 0;
  Index width = 0;
  explicit operator bool() const { return id >= 0; }
};

class Tile;

/// A kind of operation. A model may define its own, and record it with `Tape::record`.
struct Rule {
  void (*forward)(const Tile&);
  /// Adds to the gradient of each input that has one. Null if no gradient passes through.
  void (*backward)(const Tile&);
  /// Bit i: any row of input i may be read, not just those of the tile.
  unsigned whole = 0;
  /// Bit i: `backward` reads input i.
  unsigned saved = 0;
  /// Called once for all rows, with every input whole.
  bool untiled = false;
};

struct Operation {
  const Rule* rule = nullptr;
  std::array<Value, 5> inputs{};
  const void* context = nullptr;
  /// If set, tiles run over this graph's edges and add into the output's rows, which are its nodes.
  const Graph* scatter = nullptr;
};

/// Records a model's operations and then runs them. Those that follow one another over the same
/// rows form a stage, which runs a few rows at a time, so that what passes between them never
/// leaves the cache. A tape that is used again allocates nothing. Results do not depend on threads.
///
///     tape.start(parameters, Tape::Mode::training);
///     const Value y = linear(tape, silu(tape, linear(tape, tape.input(x), first)), second);
///     tape.forward({y});
///     tape.gradient(y)(0, 0) = 2 * tape.value(y)(0, 0);  // The loss's own slopes.
///     tape.backward(gradient);
class Tape {
 public:
  enum class Mode { inference, training };

  /// Forgets the last recording. All that is recorded from here must last until it has run.
  void start(const Parameters& parameters, Mode mode);
  bool training() const { return mode_ == Mode::training; }

  /// The gradient of a `differentiable` input can be read after `backward`.
  Value input(const Matrix& matrix, bool differentiable = false);
  Value parameter(Parameter parameter);
  Value record(const Operation& operation, Index rows, Index width);
  bool needs_gradient(Value value) const { return value && nodes_[value.id].needs_gradient; }

  /// Runs the recording. Only `outputs` can be read afterwards.
  void forward(std::span<const Value> outputs);
  void forward(std::initializer_list<Value> outputs) { forward(std::span(outputs)); }
  View value(Value output) const;
  /// An output's gradient starts at zero, for the caller to fill in.
  View gradient(Value value) const;
  /// Adds the parameters' gradient to a buffer of their layout. Once for each `forward`.
  void backward(std::span<float> gradient);

  /// The size of the buffers that it holds.
  std::size_t bytes() const { return pool_.bytes(); }

 private:
  friend class Tile;

  /// Rows of a whole buffer or, if there is none, a place in a tile's scratch.
  struct Slot {
    float* buffer = nullptr;
    std::ptrdiff_t scratch = 0;
  };
  struct Node {
    Operation operation;
    Value shape;
    std::ptrdiff_t parameter = -1;  ///< Its offset, if it is one.
    bool weights_only = false;      ///< Depends on nothing but parameters.
    bool needs_gradient = false;
    bool shared = false;  ///< Seen beyond its own tile.
    bool kept = false;    ///< Outlasts the forward pass.
    int stage = -1;
    int last_reader = -1;
    int last_whole_stage = -1;
    Slot value{};
    Slot gradient{};
  };
  struct Stage {
    std::span<const int> nodes;
    Index rows;
    bool untiled;
    const Graph* scatter = nullptr;
    std::ptrdiff_t scratch = 0;
  };
  class Pool {
   public:
    float* take(std::size_t size);
    void give_back(const float* data);
    void give_back_all();
    std::size_t bytes() const;

   private:
    struct Release {
      void operator()(float* data) const { CacheAligned<float>().deallocate(data, 0); }
    };
    struct Buffer {
      std::unique_ptr<float, Release> data;
      std::size_t size = 0;
      bool taken = false;
    };
    std::vector<Buffer> buffers_;
  };

  Value add(Node node, Index rows, Index width);
  bool joins_last_stage(const Node& node, Index rows) const;
  void plan();
  void note_reads(int reader);
  float* zeroed(Value shape);
  void place_values(Stage& stage);
  void place_gradients(Stage& stage);
  void run_forward(const Stage& stage) const;
  void run_backward(const Stage& stage) const;

  const Parameters* parameters_ = nullptr;
  Mode mode_ = Mode::inference;
  std::vector<Node> nodes_;
  std::vector<int> order_;
  std::vector<Stage> stages_;
  std::vector<int> spent_;  ///< Values whose last reader is in the stage at hand.
  Pool pool_;
};

/// What a rule sees: a few rows of its output and of each input, or all rows of a whole input. The
/// view of an input left out, or of a gradient that is not needed, is empty.
class Tile {
 public:
  Index begin() const { return begin_; }
  Index rows() const { return rows_; }
  template <class Context>
  const Context& context() const {
    return *static_cast<const Context*>(node_->operation.context);
  }

  View out() const { return view(*node_, node_->value, node_->operation.scatter); }
  View out_gradient() const { return view(*node_, node_->gradient, node_->operation.scatter); }
  View in(int i) const {
    const Value input = node_->operation.inputs[i];
    return input ? view(nodes_[input.id], nodes_[input.id].value, whole(i)) : View{};
  }
  View in_gradient(int i) const {
    const Value input = node_->operation.inputs[i];
    if (!input || !nodes_[input.id].needs_gradient) return {};
    return view(nodes_[input.id], nodes_[input.id].gradient, whole(i));
  }

 private:
  friend class Tape;
  Tile(const Tape::Node* nodes, float* scratch, Index begin, Index rows)
      : nodes_(nodes), scratch_(scratch), begin_(begin), rows_(rows) {}

  bool whole(int i) const {
    const Rule& rule = *node_->operation.rule;
    return rule.untiled || ((rule.whole >> i) & 1) != 0;
  }
  View view(const Tape::Node& node, Tape::Slot slot, bool whole) const {
    const View all{slot.buffer, node.shape.rows, node.shape.width};
    if (whole) return all;
    return {all ? all.row(begin_) : scratch_ + slot.scratch, rows_, all.width};
  }

  const Tape::Node* nodes_;
  const Tape::Node* node_ = nullptr;
  float* scratch_;
  Index begin_;
  Index rows_;
};

}  // namespace porograph::nn
