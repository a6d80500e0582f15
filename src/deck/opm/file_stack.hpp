#pragma once

#include <list>
#include <map>
#include <set>

#include "deck/deck.hpp"
#include "deck/opm/source.hpp"

namespace porograph::deck {

/// The file being read and those that include it.
class FileStack {
 public:
  /// Keeps a view of `options`.
  FileStack(Source deck, const DeckOptions& options);

  /// The innermost file that has text left, or nothing at the end of the deck.
  Source* current();
  void leave() { open_.pop_back(); }

  /// Each of these reads its keyword's data from the innermost file.
  void read_paths();
  void read_include();
  /// The existing file that a record names.
  std::filesystem::path read_path(std::string_view keyword);
  /// The file of a run, named by its root, that holds a report step.
  std::filesystem::path find_restart(const std::string& root, int report);
  /// All the files read. Throws if a replacement was not used.
  std::vector<std::filesystem::path> finish() const;

 private:
  /// The key under which `replacements` has a path, if it does.
  template <class Map>
  std::optional<std::string> replacement(const Map& replacements, const std::string& path);
  std::filesystem::path find(std::string_view keyword, const std::string& text);
  std::filesystem::path locate(std::string_view keyword, std::string text) const;

  std::filesystem::path folder_;  ///< The deck's, which every relative path starts from.
  const DeckOptions& options_;
  std::set<std::string> replaced_;
  std::vector<std::filesystem::path> read_;
  std::list<Source> open_;
  std::map<std::string, std::string> aliases_;
  std::size_t includes_ = 0;
};

}  // namespace porograph::deck
