#include "client-cli/watch/picture.hpp"

#include <numbers>

#include <gtest/gtest.h>

#include "proto/json/json.hpp"

namespace tickwire::cli {
namespace {

double area_of(std::string_view shape_json) {
  pb::Shape shape;
  read_json(shape_json, shape);
  double area = 0;
  for (const auto& [a, b, c] : triangles_of(shape))
    area += glm::length(glm::cross(b - a, c - a)) / 2;
  return area;
}

TEST(Triangles, CoverEveryShape) {
  constexpr double kPi = std::numbers::pi;
  constexpr double kFacetError = 0.15;  // Circles are drawn as octagons.
  EXPECT_NEAR(area_of(R"({"box":{"size":[1,2,3]}})"), 22, 1e-3);
  EXPECT_NEAR(area_of(R"({"sphere":{"radius":1}})") / (4 * kPi), 1, kFacetError);
  EXPECT_NEAR(area_of(R"({"capsule":{"radius":1,"height":4}})") / (8 * kPi), 1, kFacetError);
  EXPECT_NEAR(area_of(R"({"cylinder":{"radius":1,"height":4}})") / (10 * kPi), 1, kFacetError);
  EXPECT_NEAR(area_of(R"({"hull":{"points":[0,0,0, 1,0,0, 0,1,0, 0,0,1]}})"), 2.366, 1e-3);
  EXPECT_EQ(area_of(R"({"mesh":{"vertices":[0,0,0, 2,0,0, 0,0,2],"indices":[0,1,2]}})"), 2);
  EXPECT_EQ(
      area_of(R"({"heightfield":{"columns":3,"rows":2,"heights":[1,1,1,1,1,1],"spacing":2}})"), 8);
  EXPECT_NEAR(area_of(R"({"compound":{"children":[{"shape":{"box":{"size":[1,1,1]}}}]}})"), 6,
              1e-3);
}

TEST(Triangles, AreNoneForAShapeThatDoesNotAddUp) {
  EXPECT_EQ(area_of(R"({"mesh":{"vertices":[0,0,0],"indices":[0,1,2]}})"), 0);
  EXPECT_EQ(area_of(R"({"heightfield":{"columns":3,"rows":2,"heights":[1]}})"), 0);
}

class Drawing : public testing::Test {
 protected:
  /// The rows that hold some of a ball at this height, beside a wall that stands before it.
  std::vector<int> rows_of_ball_at(float height) {
    client::Update update{.tick = ++tick_,
                          .states = {{.id = BodyId{1}, .position = {0, 0, 2}},
                                     {.id = BodyId{2}, .position = {0, height, 0}}}};
    if (tick_ == 1) {
      define(update, 1, R"({"motion":"static","shape":{"box":{"size":[20,20,1]}}})");
      define(update, 2, R"({"shape":{"sphere":{"radius":0.5}}})");
    }
    world_.receive(update);
    world_.advance(update.arrival + std::chrono::seconds(1));
    picture_.follow(world_);
    std::vector<int> rows;
    for (int row = 0; const std::string& line : picture_.draw(world_, 80, 24)) {
      if (line != std::string(80, ' ')) rows.push_back(row);
      ++row;
    }
    return rows;
  }

 private:
  static void define(client::Update& update, std::uint32_t id, std::string_view json) {
    auto body = std::make_shared<pb::Body>();
    read_json(json, *body);
    update.defined[BodyId{id}] = body;
  }

  Tick tick_ = 0;
  client::Replica world_;
  Picture picture_{false};
};

TEST_F(Drawing, KeepsAFallingBallInViewButDoesNotChaseItOffTheWorld) {
  EXPECT_FALSE(rows_of_ball_at(8).empty());
  const std::vector<int> low = rows_of_ball_at(0);
  const std::vector<int> high = rows_of_ball_at(8);
  ASSERT_FALSE(low.empty() || high.empty());
  EXPECT_LT(high.back(), 8);
  EXPECT_GT(low.front(), 16);
  EXPECT_TRUE(rows_of_ball_at(-5000).empty());
}

}  // namespace
}  // namespace tickwire::cli
