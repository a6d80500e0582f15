#include "deck/opm/file_stack.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "deck/keywords.hpp"
#include "deck/opm/words.hpp"

namespace porograph::deck {
namespace fs = std::filesystem;
namespace {

/// Decks from Windows name files in any letter case.
fs::path match_letter_case(const fs::path& path) {
  std::error_code ignored;
  if (path.empty() || !path.has_relative_path() || fs::exists(path, ignored)) return path;
  const fs::path folder = match_letter_case(path.parent_path());
  std::vector<fs::path> names;
  for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, ignored)) {
    const fs::path name = entry.path().filename();
    if (upper(name.string()) == upper(path.filename().string())) names.push_back(name);
  }
  return folder / (names.size() == 1 ? names[0] : path.filename());
}

}  // namespace

FileStack::FileStack(const fs::path& deck, Replacements replacements)
    : folder_(deck.parent_path()), replacements_(std::move(replacements)), read_{deck} {
  open_.emplace_back(deck);
}

Source* FileStack::current() {
  while (!open_.empty() && open_.back().peek() == '\0') leave();
  return open_.empty() ? nullptr : &open_.back();
}

void FileStack::read_paths() {
  Source& source = open_.back();
  while (const std::optional<Token> alias = source.token("PATHS")) {
    aliases_[upper(alias->text)] = source.path_record("PATHS");
  }
}

fs::path FileStack::read_path(std::string_view keyword) {
  Source& source = open_.back();
  std::string text = source.path_record(keyword);
  constexpr std::size_t longest_path = 4096;
  if (text.size() > longest_path) source.fail(fmt::format("the path of {} is too long", keyword));
  for (const std::string& key : {text, fs::path(text).filename().string()}) {
    if (!replacements_.contains(key)) continue;
    replaced_.insert(key);
    return read_.emplace_back(replacements_[key]);
  }
  if (const std::size_t dollar = text.find('$'); dollar != std::string::npos) {
    const std::string alias = text.substr(dollar + 1, text.find('/', dollar) - dollar - 1);
    const auto found = aliases_.find(upper(alias));
    if (found == aliases_.end()) {
      source.fail(fmt::format("{} uses ${}, which PATHS does not define", keyword, excerpt(alias)));
    }
    text.replace(dollar, alias.size() + 1, found->second);
  }
  fs::path path = match_letter_case(folder_ / text);
  if (std::error_code ignored; !fs::is_regular_file(path, ignored)) {
    source.fail(
        fmt::format("{} names {}, and there is no such file; paths start from the deck's "
                    "folder",
                    keyword, path.string()));
  }
  return read_.emplace_back(std::move(path));
}

std::vector<fs::path> FileStack::finish() const {
  for (const auto& replacement : replacements_) {
    if (replaced_.contains(replacement.first)) continue;
    throw InputError(fmt::format("{}: there is no INCLUDE of {} to replace", read_[0].string(),
                                 replacement.first));
  }
  return read_;
}

void FileStack::read_include() {
  fs::path path = read_path("INCLUDE");
  const Source& source = open_.back();
  for (const Source& outer : open_) {
    if (std::error_code ignored; !fs::equivalent(outer.path(), path, ignored)) continue;
    source.fail(fmt::format("INCLUDE makes a loop: {} is already being read", path.string()));
  }
  if (open_.size() > deck_limits::include_depth || ++includes_ > deck_limits::includes) {
    source.fail(fmt::format("INCLUDE passes the limit of {} files, nested at most {} deep",
                            deck_limits::includes, deck_limits::include_depth));
  }
  open_.emplace_back(std::move(path));
}

}  // namespace porograph::deck
