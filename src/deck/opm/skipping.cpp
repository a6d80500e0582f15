#include "deck/opm/skipping.hpp"

#include <opm/input/eclipse/Parser/Parser.hpp>

#include "deck/opm/words.hpp"

namespace porograph::deck {
namespace {

const Opm::Parser& every_keyword() {
  static const Opm::Parser parser;
  return parser;
}

std::string first_word(std::string_view line) {
  return upper(line.substr(0, line.find_first_of(" \t")));
}

/// With no definition to go by: all lines before one that holds a known keyword and no slash.
void skip_unknown(Source& source) {
  while (source.peek() != '\0') {
    const std::string_view line = source.line_ahead();

    if (is_letter(line[0]) && !source.slash_ahead() && is_known(first_word(line))) return;
    source.skip_line();
  }
}

}  // namespace

bool is_known(const std::string& keyword) {
  constexpr std::size_t longest_keyword = 8;
  return keyword.size() <= longest_keyword && every_keyword().isRecognizedKeyword(keyword);
}

bool skip_block(std::string_view end, Source& source) {
  while (source.peek() != '\0') {
    const bool last = first_word(source.line_ahead()) == end;
    source.skip_line();
    if (last) return true;
  }
  return false;
}

void skip_keyword(const std::string& keyword, Source& source) {
  if (!is_known(keyword)) return skip_unknown(source);
  const Opm::ParserKeyword& definition = every_keyword().getParserKeywordFromDeckName(keyword);
  const Opm::ParserKeywordSizeEnum shape = definition.getSizeType();
  if (definition.isCodeKeyword()) {
    skip_block(definition.codeEnd(), source);
  } else if (has_word("CARFIN RADFIN RADFIN4 REFINE", keyword)) {
    skip_block("ENDFIN", source);
  } else if (keyword.starts_with("ACTION")) {
    skip_block("ENDACTIO", source);
  } else if (shape == Opm::SLASH_TERMINATED) {
    while (source.skip_record(keyword)) {
    }
  } else if (shape != Opm::FIXED || definition.getFixedSize() > 0) {
    source.skip_record(keyword);
    skip_unknown(source);
  }
}

}  // namespace porograph::deck
