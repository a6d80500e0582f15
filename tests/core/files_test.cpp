#include "core/files.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "core/csv.hpp"
#include "core/error.hpp"

namespace porograph {
namespace {

namespace fs = std::filesystem;

fs::path empty_folder() {
  fs::path folder = fs::path(::testing::TempDir()) /
                    ::testing::UnitTest::GetInstance()->current_test_info()->name();
  fs::remove_all(folder);
  return folder;
}

std::ptrdiff_t entries(const fs::path& folder) {
  return std::distance(fs::directory_iterator(folder), {});
}

TEST(StagedFolder, LeavesEarlierResultsUntilItCommits) {
  const fs::path folder = empty_folder();
  write_file(folder / "result", "old");
  StagedFolder(folder).write("result", "dropped");
  EXPECT_EQ(read_file(folder / "result"), "old");
  EXPECT_EQ(entries(folder), 1);

  const StagedFolder staged(folder);
  staged.write("result", "new");
  staged.commit();
  EXPECT_EQ(read_file(folder / "result"), "new");
}

TEST(StagedFolder, RemovesWhatAKilledRunLeftButNotWhatALiveOneHolds) {
  const fs::path folder = empty_folder();
  const StagedFolder live(folder);
  fs::create_directory(folder / ".porograph-partial-killed");
  write_file(folder / "result", "");
  EXPECT_TRUE(fs::exists(live.path()));
  EXPECT_EQ(entries(folder), 2);
}

TEST(Files, AMissingFileIsBadInput) {
  EXPECT_THROW(read_file(empty_folder() / "absent"), InputError);
}

TEST(Csv, TextStaysTextAndNumbersStayExact) {
  CsvWriter table({"well", "value"});
  table << "=1+1" << -0.1 << "a,\"b\"" << std::nan("");
  EXPECT_EQ(table.text(), "well,value\n'=1+1,-0.1\n\"a,\"\"b\"\"\",\n");
}

}  // namespace
}  // namespace porograph
