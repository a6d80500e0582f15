#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace Opm {
class ParserKeyword;
}

// The one table of what a deck may hold. What it does not list is refused.
namespace porograph::deck {

enum class Treatment { simulated, cell_array, ignored };

struct KeywordRule {
  std::string_view name;  ///< A final * stands for any ending.
  Opm::ParserKeyword (*define)();
  /// The items that may differ from their defaults, counted from 1; empty means all. "2-4" are
  /// used, "~5" cannot change the answer, "6=A,B" may be A or B, and "7=array" names a cell array.
  std::string_view items = {};
};

struct Topic {
  std::string_view title;
  Treatment treatment;
  std::string_view sections;  ///< Empty means all.
  std::vector<KeywordRule> keywords;
};

const std::vector<Topic>& allow_list();

struct Allowance {
  const Topic* topic = nullptr;
  const KeywordRule* rule = nullptr;
  explicit operator bool() const { return rule != nullptr; }
};
Allowance find_keyword(std::string_view name);

struct ItemRule {
  enum class Use { default_only, used, ignored, listed, array_name };
  Use use = Use::default_only;
  std::vector<std::string> values;  ///< If `listed`.
};
/// A rule for each of `count` items.
std::vector<ItemRule> item_rules(const KeywordRule& rule, std::size_t count);

/// Physics that the engine lacks, and the keywords that ask for it.
struct RefusedFeature {
  std::string_view feature;
  std::string_view keywords;
  bool changes_grid = false;  ///< Then not even a single-phase stand-in can be made.
};
const std::vector<RefusedFeature>& refused_features();
const RefusedFeature* find_refused(std::string_view keyword);

}  // namespace porograph::deck
