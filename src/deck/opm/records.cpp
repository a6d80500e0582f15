#include "deck/opm/records.hpp"

#include <fmt/core.h>

#include <bit>
#include <utility>

#include "deck/opm/validation.hpp"
#include "deck/opm/words.hpp"

namespace porograph::deck {
namespace {

using Type = Opm::type_tag;
using Use = ItemRule::Use;

constexpr Token default_token{"", 1, true};

template <class Value>
void add_defaults(Opm::DeckItem& item, const Opm::ParserItem& definition, std::size_t count) {
  if (definition.hasDefault()) return item.push_backDefault(definition.getDefault<Value>(), count);
  item.push_backDummyDefault<Value>(count);
}

void add_defaults(Opm::DeckItem& item, const Opm::ParserItem& definition, std::size_t count) {
  switch (definition.dataType()) {
    case Type::integer:
      return add_defaults<int>(item, definition, count);
    case Type::fdouble:
      return add_defaults<double>(item, definition, count);
    case Type::uda:
      return add_defaults<Opm::UDAValue>(item, definition, count);
    default:
      return add_defaults<std::string>(item, definition, count);
  }
}

/// Whether a value says no more than leaving the item out would.
bool says_default(const Opm::ParserItem& definition, std::string_view text) {
  if (text.empty()) return true;
  const std::optional<double> number = parse_number<double>(text);
  if (!definition.hasDefault()) return number == 0.0;
  switch (definition.dataType()) {
    case Type::integer:
      return number == definition.getDefault<int>();
    case Type::fdouble:
      return number == definition.getDefault<double>();
    case Type::uda:
      return number == definition.getDefault<Opm::UDAValue>().get<double>();
    default:
      return upper(text) == definition.getDefault<std::string>();
  }
}

bool is_utf8(std::string_view text) {
  int expected = 0;
  for (const char c : text) {
    const int ones = std::countl_one(static_cast<unsigned char>(c));
    if ((ones == 1) != (expected > 0) || ones > 4) return false;
    expected = ones == 1 ? expected - 1 : std::max(ones - 1, 0);
  }
  return expected == 0;
}

bool is_cell_array(const std::string& name) {
  const Allowance allowance = find_keyword(name);
  return allowance && allowance.topic->treatment == Treatment::cell_array;
}

constexpr std::string_view slash_hint = "; is a / or a table missing before it?";

}  // namespace

Opm::DeckItem empty_item(const Opm::ParserItem& definition, const Input& input) {
  const Type type = definition.dataType();
  if (type == Type::integer) return {definition.name(), 0};
  if (type != Type::fdouble && type != Type::uda) return {definition.name(), std::string()};

  // Defaults are metric in every deck.
  thread_local Opm::UnitSystem metric = Opm::UnitSystem::newMETRIC();
  thread_local Opm::UnitSystem field = Opm::UnitSystem::newFIELD();
  Opm::UnitSystem& units = input.has("FIELD") ? field : metric;
  std::vector<Opm::Dimension> given;
  std::vector<Opm::Dimension> defaulted;
  for (const std::string& dimension : definition.dimensions()) {
    given.push_back(units.getNewDimension(dimension));
    defaulted.push_back(metric.getNewDimension(dimension));
  }
  if (type == Type::uda) return {definition.name(), Opm::UDAValue(), given, defaulted};
  return {definition.name(), 0.0, given, defaulted};
}

RecordReader::RecordReader(std::string name, const Allowance& allowance,
                           const Opm::ParserKeyword& definition, Source& source, Input& input)
    : name_(std::move(name)),
      definition_(definition),
      ignored_(allowance.topic->treatment == Treatment::ignored),
      source_(source),
      input_(input) {
  if (!allowance.rule->items.empty()) {
    rules_ = item_rules(*allowance.rule, definition.getRecord(0).size());
  }
}

std::optional<Opm::DeckRecord> RecordReader::record(std::size_t number,
                                                    std::span<const Token> tokens) {
  std::vector<Opm::DeckItem> items;
  bool usable = true;
  for (const Opm::ParserItem& definition : definition_.getRecord(number)) {
    const std::size_t position = items.size();
    Opm::DeckItem& item = items.emplace_back(empty_item(definition, input_));
    if (!definition.scalar()) {
      for (const Token& token : std::exchange(tokens, {})) add(item, definition, position, token);
      continue;
    }
    const Token given = tokens.empty() ? default_token : tokens[0];
    if (given.defaulted) check_needed(name_, position, definition.name(), source_);
    const Token token = screen(definition, position, given);
    tokens = tokens.subspan(tokens.empty() ? 0 : 1);
    if (!rules_.empty() && rules_[position].use == Use::array_name) usable &= !token.defaulted;

    add(item, definition, position, token);
  }
  for (const Token& extra : tokens) {
    if (extra.defaulted || (ignored_ && parse_number<double>(extra.text))) continue;
    source_.fail(
        fmt::format("{} takes {} items and has more, from '{}' on; is a / missing, or a "
                    "decimal comma used?",
                    name_, items.size(), excerpt(extra.text)));
  }
  if (!usable) return {};
  return Opm::DeckRecord(std::move(items), false);
}

Token RecordReader::screen(const Opm::ParserItem& definition, std::size_t position,
                           const Token& token) {
  if (token.defaulted) return token;
  if (definition.dataType() == Type::uda && token.text.size() > 2 &&
      has_word("FU GU WU", upper(token.text.substr(0, 2)))) {
    refuse(position, definition, "is a user-defined quantity; give a number");
    return {"0"};
  }
  if (rules_.empty()) return token;

  const ItemRule& rule = rules_[position];
  const std::string value = upper(token.text);
  if (rule.use == Use::used) return token;
  if (rule.use == Use::array_name) {
    if (is_cell_array(value)) return token;
    refuse(position, definition, fmt::format("is {}, which cannot be used here", excerpt(value)));
    return default_token;
  }
  if (rule.use == Use::listed) {
    if (value.empty() || std::ranges::count(rule.values, value) > 0) return token;
    std::string choice;
    for (const std::string& allowed : rule.values) choice += " " + allowed;
    refuse(position, definition, fmt::format("is {}; it may be{}", excerpt(value), choice));
    // The single-phase stand-in goes on without lift tables.
    return value != "THP" ? token : Token{name_.starts_with("WCON") ? "BHP" : "GRAT"};
  }
  Opm::DeckItem unused = empty_item(definition, input_);
  add(unused, definition, position, token);
  if (rule.use == Use::default_only && !says_default(definition, token.text)) {
    refuse(position, definition, "is not simulated; leave it at its default");
  }
  return default_token;
}

void RecordReader::refuse(std::size_t position, const Opm::ParserItem& definition,
                          std::string_view reason) {
  input_.refuse({name_, source_.place(),
                 fmt::format("item {} ({}) {}", position + 1, definition.name(), reason)});
}

/// Names keep their letter case; all other words are upper case.
std::string RecordReader::text_of(const Opm::ParserItem& definition, const Token& token) const {
  const bool is_name =
      name_ != "TRACER" &&
      has_word("WELL WELLS WELLNAME GROUP CHILD_GROUP PARENT_GROUP NAME fault", definition.name());
  if (!is_utf8(token.text) && !ignored_) {
    source_.fail(fmt::format("'{}' in {} is not ASCII or UTF-8 text; save the file as UTF-8",
                             excerpt(token.text), name_));
  }
  std::string capitals = upper(token.text);
  return is_name && capitals != "FIELD" ? std::string(token.text) : capitals;
}

void RecordReader::add(Opm::DeckItem& item, const Opm::ParserItem& definition, std::size_t position,
                       const Token& token) const {
  if (token.defaulted) return add_defaults(item, definition, 1);
  const Type type = definition.dataType();
  if (type == Type::string || type == Type::raw_string) {
    return item.push_back(text_of(definition, token));
  }
  const std::optional<int> whole = parse_number<int>(token.text);
  const std::optional<double> number = parse_number<double>(token.text);
  if (!number || (type == Type::integer && !whole)) {
    const bool is_word = !token.text.empty() && is_letter(token.text[0]);
    source_.fail(fmt::format("{} item {} ({}) is '{}'; expected a {} number{}", name_, position + 1,
                             definition.name(), excerpt(token.text),
                             type == Type::integer ? "whole" : "finite",
                             is_word ? slash_hint : ""));
  }
  check_item(name_, position, definition.name(), *number, source_);
  if (type == Type::integer) return item.push_back(*whole);
  if (type == Type::uda) return item.push_back(Opm::UDAValue(*number));
  item.push_back(*number);
}

Opm::DeckItem RecordReader::array(std::size_t most, const Box* cells) {
  const Opm::ParserItem& definition = definition_.getRecord(0).get(0);
  Opm::DeckItem item = empty_item(definition, input_);
  const bool whole = definition.dataType() == Type::integer;
  std::size_t count = 0;
  const auto add_number = [&](auto number, const Token& token) {
    if (number)
      return token.repeat == 1 ? item.push_back(*number) : item.push_back(*number, token.repeat);
    source_.fail(fmt::format(
        "{} is '{}' {}; expected a {} number", name_, excerpt(token.text),
        cells ? "in cell " + cell_name(cells->ijk(count)) : fmt::format("at value {}", count + 1),
        whole ? "whole" : "finite"));
  };
  while (const std::optional<Token> token = source_.token(name_)) {
    if (count + token->repeat > most) {
      source_.fail(
          fmt::format("{} has more than the {} values expected, from '{}' on; is a / "
                      "missing, or a decimal comma used?",
                      name_, most, excerpt(token->text)));
    }
    if (token->defaulted) {
      add_defaults(item, definition, token->repeat);
    } else if (whole) {
      add_number(parse_number<int>(token->text), *token);
    } else {
      add_number(parse_number<double>(token->text), *token);
    }
    count += token->repeat;
  }
  return item;
}

}  // namespace porograph::deck
