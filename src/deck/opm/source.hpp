#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace porograph::deck {

/// One value of a record, or `repeat` equal ones: 3*0.2, or 3* for defaults.
struct Token {
  std::string_view text;
  std::size_t repeat = 1;
  bool defaulted = false;
};

/// The words of one file of a deck. Views last as long as it does.
class Source {
 public:
  explicit Source(const std::filesystem::path& path);
  /// A text in memory, which messages call `path`.
  Source(std::filesystem::path path, std::string text);

  const std::filesystem::path& path() const { return path_; }
  std::size_t line() const { return line_; }
  std::string place() const;
  /// Throws InputError with the file and the present line.
  [[noreturn]] void fail(std::string_view message) const;

  /// Passes blanks and comments, and returns the next character, or 0 at the end.
  char peek();
  /// What is left of this line, comments included.
  std::string_view line_ahead() const;
  /// Whether a slash follows on this line, outside comments.
  bool slash_ahead() const;
  void skip_line() { at_ += line_ahead().size(); }
  /// The text up to the next blank, slash or comment.
  std::string_view word();
  /// A record that holds a path, in which slashes and letter case count.
  std::string path_record(std::string_view keyword);
  /// The next token, or nothing at the slash that ends the record.
  std::optional<Token> token(std::string_view keyword);
  /// A whole record, with repeats written out.
  std::vector<Token> record(std::string_view keyword);
  /// Passes a record, and says whether it held anything.
  bool skip_record(std::string_view keyword);

 private:
  std::string_view quoted();

  std::filesystem::path path_;
  std::string text_;
  std::size_t at_ = 0;
  std::size_t line_ = 1;
};

/// Nothing unless all of `text` is one finite number, in C's or Fortran's notation.
template <class Number>
std::optional<Number> parse_number(std::string_view text);

}  // namespace porograph::deck
