#include "deck/keywords.hpp"

#include <fmt/core.h>

#include "deck/opm/allow_list.hpp"
#include "deck/opm/words.hpp"

namespace porograph {
namespace {

std::string names_of(const deck::Topic& topic) {
  std::string names;
  for (const deck::KeywordRule& rule : topic.keywords) names += fmt::format(" `{}`", rule.name);
  return names;
}

}  // namespace

std::string describe_keywords() {
  std::string simulated = "### Simulated\n\n| Topic | Sections | Keywords |\n|---|---|---|\n";
  std::string ignored = "\n### Ignored\n\n| Kind | Keywords |\n|---|---|\n";
  std::string items =
      "\n### Items\n\nOf these keywords, only the items listed may differ from their defaults. "
      "`~` marks an item that is ignored,\nand `=` gives the values accepted.\n\n"
      "| Keyword | Items |\n|---|---|\n";
  for (const deck::Topic& topic : deck::allow_list()) {
    if (topic.treatment == deck::Treatment::ignored) {
      ignored += fmt::format("| {} |{} |\n", topic.title, names_of(topic));
    } else {
      simulated += fmt::format("| {} | {} |{} |\n", topic.title, topic.sections, names_of(topic));
    }
    for (const deck::KeywordRule& rule : topic.keywords) {
      if (!rule.items.empty()) items += fmt::format("| `{}` | `{}` |\n", rule.name, rule.items);
    }
  }

  std::string refused =
      "\n### Refused\n\nEvery other keyword is refused. These are the common ones.\n\n"
      "| Feature | Keywords | `connectivity` reads the deck |\n|---|---|---|\n";
  for (const deck::RefusedFeature& feature : deck::refused_features()) {
    refused += fmt::format("| {} |", feature.feature);
    for (const auto& name : deck::split(feature.keywords, ' ')) refused += " `" + name + "`";
    refused += feature.changes_grid ? " | no |\n" : " | yes |\n";
  }

  std::string limits = "\n### Limits\n\n| What | At most |\n|---|---|\n";
  for (const auto& [what, most] :
       {std::pair{"Cells, active or not", deck_limits::cells},
        {"Wells", deck_limits::wells},
        {"Report steps", deck_limits::report_steps},
        {"Wells and groups, times report steps", deck_limits::well_steps},
        {"Depth of includes", deck_limits::include_depth},
        {"Includes", deck_limits::includes},
        {"Tables of one kind", deck_limits::tables},
        {"Values in a record, cell arrays aside", deck_limits::record_values}}) {
    limits += fmt::format("| {} | {} |\n", what, most);
  }
  return simulated + ignored + items + refused + limits;
}

}  // namespace porograph
