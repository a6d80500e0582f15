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
  FileStack(const std::filesystem::path& deck, Replacements replacements);

  /// The innermost file that has text left, or nothing at the end of the deck.
  Source* current();
  void leave() { open_.pop_back(); }

  /// Each of these reads its keyword's data from the innermost file.
  void read_paths();
  void read_include();
  /// The existing file that a record names.
  std::filesystem::path read_path(std::string_view keyword);
  /// All the files read. Throws if a replacement was not used.
  std::vector<std::filesystem::path> finish() const;

 private:
  std::filesystem::path folder_;  ///< The deck's, which every relative path starts from.
  Replacements replacements_;
  std::set<std::string> replaced_;
  std::vector<std::filesystem::path> read_;
  std::list<Source> open_;
  std::map<std::string, std::string> aliases_;
  std::size_t includes_ = 0;
};

}  // namespace porograph::deck
