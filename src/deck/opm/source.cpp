#include "deck/opm/source.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "core/error.hpp"
#include "core/files.hpp"
#include "deck/keywords.hpp"
#include "deck/opm/words.hpp"

namespace porograph::deck {
namespace {

bool is_blank(char c) {
  return (c > 0 && c <= ' ') || c == ',';
}

bool is_quote(char c) {
  return c == '\'' || c == '"';
}

}  // namespace

Source::Source(const std::filesystem::path& path) : Source(path, read_file(path)) {}

Source::Source(std::filesystem::path path, std::string text)
    : path_(std::move(path)), text_(std::move(text)) {
  if (text_.starts_with("\xEF\xBB\xBF")) at_ = 3;
  constexpr std::string_view no_break_space = "\xC2\xA0";
  for (auto at = text_.find(no_break_space); at < text_.size();
       at = text_.find(no_break_space, at)) {
    text_[at] = text_[at + 1] = ' ';
  }
  if (text_.find('\0') != std::string::npos) {
    fail("the file is binary or UTF-16; save it as ASCII or UTF-8 text");
  }
}

std::string Source::place() const {
  return fmt::format("{}:{}", path_.string(), line_);
}

void Source::fail(std::string_view message) const {
  throw InputError(fmt::format("{}: {}", place(), message));
}

char Source::peek() {
  for (const char* text = text_.c_str();;) {
    const char c = text[at_];
    if (c == '-' && text[at_ + 1] == '-') {
      skip_line();
    } else if (is_blank(c)) {
      ++at_;
      if (c == '\n' || (c == '\r' && text[at_] != '\n')) ++line_;
    } else {
      return c;
    }
  }
}

std::string_view Source::line_ahead() const {
  const char* begin = text_.c_str() + at_;
  const char* end = begin;
  while (*end != '\0' && *end != '\n' && *end != '\r') ++end;
  return {begin, end};
}

bool Source::slash_ahead() const {
  const std::string_view line = line_ahead();
  return line.find('/') < line.find("--");
}

std::string_view Source::word() {
  const char* begin = text_.c_str() + at_;
  const char* end = begin;
  for (char c = *end; c > '/' || !(c == '\0' || c == '/' || is_blank(c) || is_quote(c) ||
                                   (c == '-' && end[1] == '-'));) {
    c = *++end;
  }
  at_ += end - begin;
  return {begin, end};
}

std::string_view Source::quoted() {
  const std::string_view line = line_ahead();
  const std::size_t end = line.find(line[0], 1);
  if (end == std::string_view::npos) fail("a quotation mark is not closed on its line");
  at_ += end + 1;
  std::string_view text = line.substr(1, end - 1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  while (text.starts_with(' ')) text.remove_prefix(1);
  return text;
}

std::string Source::path_record(std::string_view keyword) {
  std::string path;
  if (is_quote(peek())) {
    path = quoted();
  } else {
    const std::string_view line = line_ahead();
    path = line.substr(0, line.find_first_of(" \t"));
    const bool last_slash_ends = line.find('/', path.size()) == std::string_view::npos;
    if (path.ends_with('/') && last_slash_ends) path.pop_back();
    at_ += path.size();
  }
  if (peek() != '/' && keyword == "INCLUDE") fail("INCLUDE needs one path and then a /");
  skip_record(keyword);
  std::ranges::replace(path, '\\', '/');
  return path;
}

std::optional<Token> Source::token(std::string_view keyword) {
  const char first = peek();
  if (first == '\0') fail(fmt::format("the file ends inside {}; a / is missing", keyword));
  if (first == '/') {
    skip_line();
    return {};
  }
  if (is_quote(first)) return Token{quoted()};

  Token token{word()};
  std::size_t star = 0;
  while (star < token.text.size() && token.text[star] >= '0' && token.text[star] <= '9') ++star;
  if (token.text == "*") return Token{token.text, 1, true};
  if (star == 0 || star == token.text.size() || token.text[star] != '*') return token;

  const std::optional<int> repeat = parse_number<int>(token.text.substr(0, star));
  if (!repeat || *repeat == 0) {
    fail(fmt::format("{} has the repeat count '{}'; expected 1 to the number of values", keyword,
                     excerpt(token.text)));
  }
  token.repeat = *repeat;
  token.text.remove_prefix(star + 1);
  if (token.text.empty() && is_quote(text_[at_])) return Token{quoted(), token.repeat};
  token.defaulted = token.text.empty();
  return token;
}

std::vector<Token> Source::record(std::string_view keyword) {
  std::vector<Token> tokens;
  while (const std::optional<Token> next = token(keyword)) {
    if (tokens.size() + next->repeat > deck_limits::record_values) {
      fail(fmt::format("a record of {} has more than {} values, which is the limit", keyword,
                       deck_limits::record_values));
    }
    tokens.insert(tokens.end(), next->repeat, {next->text, 1, next->defaulted});
  }
  return tokens;
}

bool Source::skip_record(std::string_view keyword) {
  bool any = false;
  while (token(keyword)) any = true;
  return any;
}

template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number number{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc{} || !std::isfinite(number)) return {};
  if (stop == end) return number;
  if (*stop != 'D' && *stop != 'd') return {};
  std::string with_e(text);
  with_e[stop - text.data()] = 'e';
  return parse_number<Number>(with_e);
}
template std::optional<int> parse_number(std::string_view);
template std::optional<double> parse_number(std::string_view);

}  // namespace porograph::deck
