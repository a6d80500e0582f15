#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <opm/input/eclipse/Deck/Deck.hpp>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "deck/deck.hpp"

namespace porograph::deck {

/// The allowed keywords of a deck as opm-common's objects, and what was found among the others.
struct Input {
  std::filesystem::path path;
  std::vector<std::filesystem::path> files;
  Opm::Deck keywords;
  std::filesystem::path restart_file;
  /// After RESTART, the keywords of SCHEDULE wait here for those that the restart file adds.
  std::vector<Opm::DeckKeyword> held_schedule;
  std::vector<SummaryRequest> summary;
  std::vector<Finding> refusals;
  std::vector<Finding> ignored;
  std::vector<std::string> warnings;
  /// FILE:LINE where each keyword, or each array that an operation changes, was last given.
  std::map<std::string, std::string, std::less<>> places;

  bool has(std::string_view keyword) const { return places.contains(keyword); }
  /// The deck's own path for a keyword that it lacks.
  std::string place(std::string_view keyword) const;
  /// The first record of a keyword's last use.
  const Opm::DeckRecord& record(const std::string& keyword) const;

  void release_schedule() {
    for (Opm::DeckKeyword& keyword : held_schedule) keywords.addKeyword(std::move(keyword));
    held_schedule.clear();
  }

  /// Keeps the first of equal reasons for one keyword.
  void refuse(Finding finding);
  void refuse(const std::string& keyword, const std::string& reason) {
    refuse({keyword, place(keyword), reason});
  }
  [[noreturn]] void fail(std::string_view keyword, std::string_view message) const;
  /// Fails unless the deck has one of `keywords`, which spaces separate.
  void require(std::string_view keywords, std::string_view purpose) const;

  /// Runs opm-common's code, and turns what it throws into an InputError about `subject`.
  template <class Work>
  auto guard(std::string_view subject, const Work& work) const {
    try {
      return work();
    } catch (...) {
      rethrow(subject);
    }
  }

 private:
  [[noreturn]] void rethrow(std::string_view subject) const;
};

/// Reads a deck and the files that it includes. opm-common defines the keywords; its own parser is
/// not used because it starts a Python interpreter, which is slow and not safe among threads.
void read_input(const std::filesystem::path& path, const DeckOptions& options, Input& input);
/// Adds keywords of the SCHEDULE section, which are said to come from `origin`.
void read_schedule_text(const std::filesystem::path& origin, std::string text, Input& input);

std::string place_of(const Opm::DeckKeyword& keyword);
/// "(i, j, k)", counted from 1.
std::string cell_name(const std::array<int, 3>& ijk);

}  // namespace porograph::deck
