#pragma once

#include <opm/input/eclipse/Parser/ParserKeyword.hpp>
#include <span>

#include "deck/opm/allow_list.hpp"
#include "deck/opm/input.hpp"
#include "deck/opm/source.hpp"

namespace porograph::deck {

/// A block of cells, counted from 0, with both ends inside.
struct Box {
  std::array<int, 3> low{};
  std::array<int, 3> high{-1, -1, -1};

  std::size_t length(int axis) const { return high[axis] - low[axis] + 1; }
  std::size_t count() const { return length(0) * length(1) * length(2); }
  std::array<int, 3> ijk(std::size_t n) const {
    return {low[0] + static_cast<int>(n % length(0)),
            low[1] + static_cast<int>(n / length(0) % length(1)),
            low[2] + static_cast<int>(n / (length(0) * length(1)))};
  }
};

/// An item with no values yet, in the units of `input`.
Opm::DeckItem empty_item(const Opm::ParserItem& definition, const Input& input);

/// Turns the text of one keyword into opm-common's records, checking it on the way.
class RecordReader {
 public:
  RecordReader(std::string name, const Allowance& allowance, const Opm::ParserKeyword& definition,
               Source& source, Input& input);

  /// Refused items are noted and take their defaults. Nothing if the whole record is refused.
  std::optional<Opm::DeckRecord> record(std::size_t number, std::span<const Token> tokens);
  /// Reads up to `most` numbers, which belong to `cells` if those are given.
  Opm::DeckItem array(std::size_t most, const Box* cells);

 private:
  void add(Opm::DeckItem& item, const Opm::ParserItem& definition, std::size_t position,
           const Token& token) const;
  std::string text_of(const Opm::ParserItem& definition, const Token& token) const;
  /// What to use in place of `token` under the allow-list.
  Token screen(const Opm::ParserItem& definition, std::size_t position, const Token& token);
  void refuse(std::size_t position, const Opm::ParserItem& definition, std::string_view reason);

  std::string name_;
  const Opm::ParserKeyword& definition_;
  bool ignored_;
  std::vector<ItemRule> rules_;
  Source& source_;
  Input& input_;
};

}  // namespace porograph::deck
