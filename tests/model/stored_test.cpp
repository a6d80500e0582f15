#include <gmock/gmock.h>

#include "core/error.hpp"
#include "core/random.hpp"
#include "model/fingerprint.hpp"
#include "model/seal.hpp"

namespace porograph {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(Seal, ShowsEveryCutAndEveryChangedBit) {
  const std::string whole = sealed("state", 1, "123456789");
  EXPECT_EQ(whole, "porograph state 1 9 cbf43926\n123456789");  // The standard's check value.
  EXPECT_EQ(unsealed("state", 1, whole), "123456789");
  for (std::size_t at = 0; at < whole.size(); ++at) {
    EXPECT_THAT([&] { unsealed("state", 1, whole.substr(0, at)); },
                ThrowsMessage<InputError>(HasSubstr("cut short")));
    for (int bit = 0; bit < 8; ++bit) {
      std::string damaged = whole;
      damaged[at] = static_cast<char>(damaged[at] ^ (1 << bit));
      EXPECT_THROW(unsealed("state", 1, damaged), InputError);
    }
  }
  EXPECT_THAT([] { unsealed("state", 1, sealed("state", 2, "")); },
              ThrowsMessage<InputError>(HasSubstr("version 2")));
}

TEST(Fingerprint, ShowsOneCellAndNotRounding) {
  Model model;
  Random random(5);
  for (int cell = 0; cell < 200'000; ++cell)
    model.grid.pore_volume.push_back(random.uniform(1, 1e4));
  const Fingerprint original = fingerprint(model);
  for (double& volume : model.grid.pore_volume) volume *= 1.0 + 1e-11 * random.normal();
  EXPECT_EQ(differences(original, fingerprint(model)), "");
  std::swap(model.grid.pore_volume[10], model.grid.pore_volume[11]);
  EXPECT_EQ(differences(original, fingerprint(model)), "pore volumes");
  std::swap(model.grid.pore_volume[10], model.grid.pore_volume[11]);
  model.grid.pore_volume[1234] *= 1.0001;
  EXPECT_EQ(differences(original, fingerprint(model)), "pore volumes");
}

}  // namespace
}  // namespace porograph
