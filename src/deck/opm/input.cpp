#include "deck/opm/input.hpp"

#include <fmt/core.h>

#include <opm/common/utility/OpmInputError.hpp>
#include <regex>

#include "deck/opm/words.hpp"

namespace porograph::deck {

std::string Input::place(std::string_view keyword) const {
  const auto found = places.find(keyword);
  return found == places.end() ? path.string() : found->second;
}

const Opm::DeckRecord& Input::record(const std::string& keyword) const {
  return keywords.getKeywordList(keyword).back()->getRecord(0);
}

void Input::refuse(Finding finding) {
  const bool known = std::ranges::any_of(refusals, [&](const Finding& earlier) {
    return earlier.keyword == finding.keyword && earlier.reason == finding.reason;
  });
  constexpr std::size_t most_listed = 500;
  if (!known && refusals.size() < most_listed) refusals.push_back(std::move(finding));
}

void Input::fail(std::string_view keyword, std::string_view message) const {
  throw InputError(fmt::format("{}: {}", place(keyword), message));
}

void Input::require(std::string_view names, std::string_view purpose) const {
  std::string choice;
  for (const std::string& name : split(names, ' ')) {
    if (has(name)) return;
    choice += (choice.empty() ? "" : " or ") + name;
  }
  fail("", fmt::format("the deck has no {}, which it needs for {}", choice, purpose));
}

void Input::rethrow(std::string_view subject) const {
  const auto one_line = [](const std::exception& error) {
    std::string text;
    for (const std::string& line : split(error.what(), '\n')) {
      if (!line.empty()) text += (text.empty() ? "" : "; ") + line;
    }
    constexpr std::size_t longest = 1000;
    return text.substr(0, longest);
  };
  try {
    throw;
  } catch (const InputError&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const Opm::OpmInputError& error) {
    const std::regex parts(
        R"(Problem with keyword (\S+); In (.*) line (\d+)\.?; (Internal error: )?)");
    throw InputError(std::regex_replace(one_line(error), parts, "$2:$3: $1: "));
  } catch (const std::exception& error) {
    fail(subject, fmt::format("cannot use the {} data: {}", subject, one_line(error)));
  }
}

std::string place_of(const Opm::DeckKeyword& keyword) {
  return fmt::format("{}:{}", keyword.location().filename, keyword.location().lineno);
}

std::string cell_name(const std::array<int, 3>& ijk) {
  return fmt::format("({}, {}, {})", ijk[0] + 1, ijk[1] + 1, ijk[2] + 1);
}

}  // namespace porograph::deck
