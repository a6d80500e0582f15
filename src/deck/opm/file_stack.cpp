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

FileStack::FileStack(Source deck, const DeckOptions& options)
    : folder_(deck.path().parent_path()), options_(options), read_{deck.path()} {
  open_.push_back(std::move(deck));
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

template <class Map>
std::optional<std::string> FileStack::replacement(const Map& replacements,
                                                  const std::string& path) {
  for (const std::string& key : {path, fs::path(path).filename().string()}) {
    if (replacements.contains(key)) return *replaced_.insert(key).first;
  }
  return {};
}

fs::path FileStack::locate(std::string_view keyword, std::string text) const {
  const Source& source = open_.back();
  constexpr std::size_t longest_path = 4096;
  if (text.size() > longest_path) source.fail(fmt::format("the path of {} is too long", keyword));
  if (const std::size_t dollar = text.find('$'); dollar != std::string::npos) {
    const std::string alias = text.substr(dollar + 1, text.find('/', dollar) - dollar - 1);
    const auto found = aliases_.find(upper(alias));
    if (found == aliases_.end()) {
      source.fail(fmt::format("{} uses ${}, which PATHS does not define", keyword, excerpt(alias)));
    }
    text.replace(dollar, alias.size() + 1, found->second);
  }
  return match_letter_case(folder_ / text);
}

fs::path FileStack::read_path(std::string_view keyword) {
  return find(keyword, open_.back().path_record(keyword));
}

fs::path FileStack::find(std::string_view keyword, const std::string& text) {
  if (const auto key = replacement(options_.includes, text))
    return read_.emplace_back(options_.includes.at(*key));
  fs::path path = locate(keyword, text);
  if (std::error_code ignored; !fs::is_regular_file(path, ignored)) {
    open_.back().fail(
        fmt::format("{} names {}, and there is no such file; paths start from the deck's "
                    "folder",
                    keyword, path.string()));
  }
  return read_.emplace_back(std::move(path));
}

fs::path FileStack::find_restart(const std::string& root, int report) {
  std::string stem = root;
  std::ranges::replace(stem, '\\', '/');
  for (const std::string& ending :
       {fmt::format(".X{:04}", report), fmt::format(".F{:04}", report), std::string(".FUNRST")}) {
    std::error_code ignored;
    if (fs::exists(locate("RESTART", stem + ".UNRST"), ignored)) break;
    if (fs::exists(locate("RESTART", stem + ending), ignored))
      return find("RESTART", stem + ending);
  }
  return find("RESTART", stem + ".UNRST");
}

std::vector<fs::path> FileStack::finish() const {
  const auto check = [&](const auto& replacements) {
    for (const auto& [name, ignored] : replacements) {
      if (replaced_.contains(name)) continue;
      throw InputError(
          fmt::format("{}: there is no INCLUDE of {} to replace", read_[0].string(), name));
    }
  };
  check(options_.includes);
  check(options_.texts);
  return read_;
}

void FileStack::read_include() {
  Source& source = open_.back();
  const std::string named = source.path_record("INCLUDE");
  const std::optional<std::string> text = replacement(options_.texts, named);
  const fs::path path = text ? fs::path(named + " (in memory)") : find("INCLUDE", named);
  for (const Source& outer : open_) {
    if (std::error_code ignored; !fs::equivalent(outer.path(), path, ignored)) continue;
    source.fail(fmt::format("INCLUDE makes a loop: {} is already being read", path.string()));
  }
  if (open_.size() > deck_limits::include_depth || ++includes_ > deck_limits::includes) {
    source.fail(fmt::format("INCLUDE passes the limit of {} files, nested at most {} deep",
                            deck_limits::includes, deck_limits::include_depth));
  }
  open_.push_back(text ? Source(path, options_.texts.at(*text)) : Source(path));
}

}  // namespace porograph::deck
