#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "ensemble/member.hpp"

namespace porograph {
namespace fs = std::filesystem;
namespace {

fs::path common_folder(const std::vector<fs::path>& files) {
  fs::path folder = files.front().parent_path();
  for (const fs::path& file : files) {
    while (std::mismatch(folder.begin(), folder.end(), file.begin(), file.end()).first !=
           folder.end()) {
      folder = folder.parent_path();
    }
  }
  return folder;
}

/// The files' stems; where those do not tell them apart, with their folders, and then their
/// endings. Nothing if a file is there twice.
std::vector<std::string> distinct_names(std::vector<fs::path> files) {
  for (fs::path& file : files) file = fs::absolute(file).lexically_normal();
  const fs::path folder = common_folder(files);
  for (int detail = 0; detail < 3; ++detail) {
    std::vector<std::string> names;
    for (const fs::path& file : files) {
      fs::path name = detail == 0 ? file.filename() : file.lexically_relative(folder);
      names.push_back(detail == 2 ? name : name.replace_extension());
    }
    if (std::set(names.begin(), names.end()).size() == names.size()) return names;
  }
  return {};
}

std::vector<Member> one_for_each_deck(const std::vector<fs::path>& decks) {
  const std::vector<std::string> names = distinct_names(decks);
  if (names.empty())
    throw InputError("a deck is listed twice, and would count twice; list it once");
  std::vector<Member> members;
  for (std::size_t m = 0; m < decks.size(); ++m) members.push_back({names[m], decks[m]});
  return members;
}

}  // namespace

std::vector<Member> list_members(const std::vector<fs::path>& decks,
                                 const std::map<std::string, std::vector<fs::path>>& includes) {
  if (decks.empty()) throw InputError("an ensemble needs at least one deck");
  if (includes.empty()) return one_for_each_deck(decks);
  if (decks.size() > 1) {
    throw InputError(fmt::format("include files vary one deck, and there are {}", decks.size()));
  }
  const auto& [first_name, first_files] = *includes.begin();
  std::vector<Member> members(first_files.size(), {"", decks[0]});
  std::vector<std::string> names;
  for (const auto& [name, files] : includes) {
    if (files.empty()) throw InputError(fmt::format("no file is given to replace {}", name));
    if (files.size() != members.size()) {
      throw InputError(
          fmt::format("{} files replace {} and {} replace {}; expected as many of each",
                      members.size(), first_name, files.size(), name));
    }
    for (std::size_t m = 0; m < files.size(); ++m) members[m].includes[name] = files[m];
    if (names.empty()) names = distinct_names(files);
  }
  if (names.empty() && includes.size() == 1) {
    throw InputError("an include file is listed twice, and would count twice; list it once");
  }
  for (std::size_t m = 0; m < members.size(); ++m) {
    members[m].name = names.empty() ? fmt::format("member-{}", m + 1) : names[m];
  }
  return members;
}

}  // namespace porograph
