#include "deck/opm/summary_section.hpp"

#include <fmt/core.h>

#include <span>

#include "deck/opm/words.hpp"

namespace porograph::deck {
namespace {

std::vector<Token> read_record(const std::string& keyword, Source& source) {
  std::vector<Token> tokens = source.record(keyword);
  if (std::ranges::any_of(tokens, [](const Token& t) { return upper(t.text) == "SCHEDULE"; })) {
    source.fail(fmt::format("{} runs on into the SCHEDULE section; a / is missing", keyword));
  }
  return tokens;
}

/// Zero if defaulted.
int number_of(const Token& token, const std::string& keyword, const Source& source) {
  const std::optional<int> number = token.defaulted ? 0 : parse_number<int>(token.text);
  if (number) return *number;
  source.fail(fmt::format("{} has '{}'; expected a whole number. Is a / missing?", keyword,
                          excerpt(token.text)));
}

void read_cells(SummaryRequest& request, Source& source) {
  const bool with_well = request.keyword[0] == 'C';
  for (auto tokens = read_record(request.keyword, source); !tokens.empty();
       tokens = read_record(request.keyword, source)) {
    if (with_well) request.names.emplace_back(tokens[0].defaulted ? "*" : tokens[0].text);
    const auto indices = std::span(tokens).subspan(with_well ? 1 : 0);
    std::array<int, 3>& cell = request.cells.emplace_back();
    for (std::size_t axis = 0; axis < std::min(indices.size(), cell.size()); ++axis) {
      cell[axis] = number_of(indices[axis], request.keyword, source);
    }
  }
}

/// Whether the next line is a record. A keyword stands alone, perhaps with a remark after it.
bool record_follows(Source& source) {
  const char first = source.peek();

  return first != '\0' && (!is_letter(first) || source.slash_ahead());
}

}  // namespace

SummaryRequest read_summary_request(const std::string& keyword, Source& source) {
  SummaryRequest request{keyword, {}, {}, {}};
  const char kind = keyword[0];
  if (kind == 'F' || has_word("ALL GMWSET WNEWTON", keyword)) return request;
  if (kind == 'B' || kind == 'C') {
    read_cells(request, source);
  } else if ((kind == 'W' && !(keyword.size() == 5 && keyword.ends_with('L'))) || kind == 'G') {
    for (const Token& token : read_record(keyword, source)) {
      request.names.emplace_back(token.defaulted ? "*" : token.text);
    }
  } else if ((kind == 'R' && !has_word("OFT WFT GFT OFR WFR GFR", keyword.substr(1, 3))) ||
             keyword.starts_with("AAQ")) {
    for (const Token& token : read_record(keyword, source)) {
      request.numbers.push_back(number_of(token, keyword, source));
    }
  } else {
    while (record_follows(source) && source.skip_record(keyword)) {
    }
  }
  return request;
}

}  // namespace porograph::deck
