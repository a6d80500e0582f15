#include "learning/audit/stored.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <zip.h>

#include <fstream>
#include <map>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/random.hpp"
#include "learning/audit/judge.hpp"
#include "learning/generate/suites.hpp"

namespace porograph::audit {
namespace {

using Arrays = std::map<std::string, std::string>;

std::string npy(const std::vector<double>& values, std::size_t rows) {
  const std::string header =
      fmt::format("{{'descr': '<f8', 'fortran_order': False, 'shape': ({}, {}), }}\n", rows,
                  values.size() / rows);
  return fmt::format("\x93NUMPY\x01{}{}{}", '\0', static_cast<char>(header.size()), '\0') + header +
         std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double));
}

/// Changes, drops or adds bytes, half the time among the first hundred.
void mutate(std::string& bytes, Random& random) {
  constexpr std::string_view telling = "(),' 0123456789-<f8i4TrueFalse\x7f\xff";
  for (std::size_t edits = 1 + random.below(3); edits > 0 && !bytes.empty(); --edits) {
    const std::size_t at = random.below(
        std::min<std::size_t>(bytes.size(), random.below(2) == 0 ? 100 : bytes.size()));
    const char letter = random.below(2) == 0 ? telling[random.below(telling.size())]
                                             : static_cast<char>(random.below(256));
    const std::size_t kind = random.below(8);
    if (kind == 0) bytes.resize(at);
    if (kind == 1) bytes.erase(at, 1);
    if (kind == 2) bytes.insert(at, 1 + random.below(20), letter);
    if (kind > 2) bytes[at] = letter;
  }
}

class StoredPredictions : public testing::Test {
 protected:
  StoredPredictions() {
    std::vector<double> pressure, flux, saturation, edges;
    for (const auto& step : dataset.steps) {
      pressure.insert(pressure.end(), step.answer.pressure.begin(), step.answer.pressure.end());
      flux.insert(flux.end(), step.answer.flux.begin(), step.answer.flux.end());
      saturation.insert(saturation.end(), step.answer.saturation.begin(),
                        step.answer.saturation.end());
    }
    for (const Edge& face : dataset.grid->faces) {
      edges.insert(edges.end(), {1.0 * face.from, 1.0 * face.to});
    }
    arrays = {{"pressure", npy(pressure, 2)},
              {"flux", npy(flux, 2)},
              {"saturation", npy(saturation, 2)},
              {"edges", npy(edges, edges.size() / 2)}};
  }

  static Dataset two_steps() {
    Suite suite = find_suite("id");
    suite.steps = 2;
    return make_dataset(generate_reservoir(suite, 1, fewest_generated_cells), "small");
  }

  void save(const Arrays& contents, int method) const {
    zip* archive = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    for (const auto& [name, bytes] : contents) {
      auto* source = zip_source_buffer(archive, bytes.data(), bytes.size(), 0);
      zip_set_file_compression(archive, zip_file_add(archive, (name + ".npy").c_str(), source, 0),
                               method, 0);
    }
    ASSERT_EQ(zip_close(archive), 0);
  }

  /// Nothing if the file is refused.
  std::optional<Scores> judged() const {
    try {
      return judge(dataset, read_predictions(path, dataset));
    } catch (const InputError&) {
      return std::nullopt;
    }
  }

  const Dataset dataset = two_steps();
  const StagedFolder folder{testing::TempDir()};
  const std::filesystem::path path = folder.path() / "predictions.npz";
  Arrays arrays;
};

TEST_F(StoredPredictions, DamagedArraysAreJudgedOrRefused) {
  Random random(1);
  int refused = 0;
  constexpr int trials = 400;
  for (int trial = 0; trial < trials; ++trial) {
    Arrays damaged = arrays;
    mutate(std::next(damaged.begin(), random.below(damaged.size()))->second, random);
    save(damaged, ZIP_CM_STORE);
    refused += judged() ? 0 : 1;
  }
  EXPECT_GT(refused, trials / 4);
  EXPECT_LT(refused, trials);
}

TEST_F(StoredPredictions, DamagedArchivesNeverGiveOtherNumbers) {
  Random random(2);
  for (const int method : {ZIP_CM_STORE, ZIP_CM_DEFLATE}) {
    save(arrays, method);
    ASSERT_TRUE(judged());
    const std::string whole = read_file(path);
    for (int trial = 0; trial < 300; ++trial) {
      std::string bytes = whole;
      // The archive's directory is at its end.
      if (trial % 2 == 0) std::ranges::reverse(bytes);
      mutate(bytes, random);
      if (trial % 2 == 0) std::ranges::reverse(bytes);
      std::ofstream(path, std::ios::binary) << bytes;
      if (const auto scores = judged()) {
        EXPECT_LT(scores->tallies[Check::relative_bound].worst, 1e-10);
      }
    }
  }
}

}  // namespace
}  // namespace porograph::audit
