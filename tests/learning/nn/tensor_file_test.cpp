#include "learning/nn/tensor_file.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "learning/nn/mutations.hpp"

namespace porograph::nn {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

const std::vector<float> six{1, 2, 3, 4, 5, 6};

TensorFile example() {
  TensorFile file("toy", 2);
  file.put<float>("a", six, {2, 3});
  file.put<double>("b", std::vector<double>{0.1, NAN});
  file.put<int>("none", {});
  file.set_number("rate", 0.1);
  return file;
}

void expect_refusal(FunctionRef<void()> action, const char* message) {
  EXPECT_THAT(action, ThrowsMessage<InputError>(HasSubstr(message)));
}

TEST(TensorFile, ReadsWhatItWrote) {
  const TensorFile file = TensorFile::parse(example().bytes(), "toy.bin");
  EXPECT_EQ(file.expect("toy", 3), 2);
  EXPECT_EQ(file.get<float>("a", {TensorFile::any, 3}), six);
  EXPECT_TRUE(file.get<int>("none", {0}).empty());
  EXPECT_EQ(file.number("rate"), 0.1);
  EXPECT_EQ(file.bytes(), example().bytes());
}

TEST(TensorFile, NamesWhatDoesNotMatch) {
  const TensorFile file = TensorFile::parse(example().bytes(), "toy.bin");
  expect_refusal([&] { file.expect("model", 2); }, "toy.bin: holds a toy; expected a model");
  expect_refusal([&] { file.expect("toy", 1); }, "Update Porograph");
  expect_refusal([&] { file.get<float>("a", {3, 2}); }, "is F32[2, 3]; expected F32[3, 2]");
  expect_refusal([&] { file.get<double>("b", {2}); }, "not finite");
  expect_refusal([&] { file.get<float>("c", {1}); }, "c is missing");
  expect_refusal([&] { file.integer("rate", 0, 1); }, "whole number");
}

TEST(TensorFile, NamesDamage) {
  std::string bytes = example().bytes();
  expect_refusal([&] { TensorFile::parse("RUNSPEC\nDIMENS", "x"); }, "not a safetensors file");
  for (const std::size_t length : {std::size_t{20}, bytes.size() - 1}) {
    expect_refusal([&] { TensorFile::parse(bytes.substr(0, length), "x"); }, "cut short");
  }
  bytes.back() = 'x';
  expect_refusal([&] { TensorFile::parse(bytes, "x"); }, "checksum");
  bytes[9] = '[';
  expect_refusal([&] { TensorFile::parse(bytes, "x"); }, "header is damaged");
}

TEST(TensorFile, SurvivesMutations) {
  testing::expect_survives_mutations(example().bytes(), 5000, [](const std::string& bytes) {
    const TensorFile file = TensorFile::parse(bytes, "x");
    file.expect("toy", 2);
    EXPECT_EQ(file.get<float>("a", {TensorFile::any, 3}).size() % 3, 0);
  });
}

}  // namespace
}  // namespace porograph::nn
