#include "tests/exact/fairground.hpp"

#include "common/math/rotation.hpp"

namespace tickwire::physics {
namespace {

constexpr Properties kFixture{.motion = Motion::kStatic};
constexpr Properties kDriven{.motion = Motion::kKinematic};

// The three kinds of ground lie side by side along X.
constexpr float kPlotWidth = 24;
constexpr int kPlotSamples = 25;

std::vector<float> bowl_heights() {
  std::vector<float> heights;
  for (int i = 0; i < kPlotSamples * kPlotSamples; ++i) {
    const glm::vec2 place = glm::vec2(i % kPlotSamples, i / kPlotSamples) - kPlotWidth / 2;
    heights.push_back(0.012F * glm::dot(place, place) + 0.2F * portable::sin(place.x + place.y));
  }
  return heights;
}

Shape bowl_mesh() {
  std::vector<float> vertices;
  std::vector<std::uint32_t> indices;
  for (int i = 0; const float height : bowl_heights()) {
    const glm::vec2 place = glm::vec2(i % kPlotSamples, i / kPlotSamples) - kPlotWidth / 2;
    vertices.insert(vertices.end(), {place.x, height, place.y});
    if (place.x < kPlotWidth / 2 && place.y < kPlotWidth / 2) {
      for (const int offset : {0, kPlotSamples, 1, 1, kPlotSamples, kPlotSamples + 1}) {
        indices.push_back(i + offset);
      }
    }
    ++i;
  }
  return Shape::mesh(vertices, indices);
}

}  // namespace

Fairground::Fairground(World& world, Vec3 origin) : world_(world), origin_(origin) {
  std::vector<float> rock(3 * 20);
  for (float& coordinate : rock) coordinate = 0.5F * draw();
  const std::vector<Shape::Child> hammer{
      {Shape::capsule(0.1F, 1), {}},
      {Shape::box({0.6F, 0.25F, 0.25F}), {{0, 0.5F, 0}, draw_rotation()}},
      {Shape::hull(rock), {.position = {0, -0.5F, 0}}}};
  solids_ = {Shape::box({0.9F, 0.5F, 0.7F}), Shape::sphere(0.4F), Shape::capsule(0.25F, 1.1F),
             Shape::cylinder(0.4F, 0.6F),    Shape::hull(rock),   Shape::compound(hammer)};
  add_grounds();
  add_rain();
  add_stacks();
  add_joints();
  add_movers();
}

void Fairground::add_grounds() {
  add(Shape::box({kPlotWidth, 1, 2 * kPlotWidth}), {0, -0.5F, 0}, kFixture);
  add(bowl_mesh(), {-kPlotWidth, 0, 0}, kFixture);
  add(Shape::heightfield(kPlotSamples, kPlotSamples, bowl_heights(), 1), {kPlotWidth, 0, 0},
      kFixture);
  add(Shape::box({6, 2, 6}), {0, 1, 0}, {.motion = Motion::kStatic, .trigger = true});
  for (const float stair : {1.F, 2.F, 3.F}) {
    add(Shape::box({4, 0.4F * stair, 1}), {8, 0, 4 + stair}, kFixture);
  }

  const BodyId paddle = add(Shape::box({5, 0.6F, 0.3F}), {0, 0.4F, 0}, kDriven);
  world_.set_velocity(paddle, Vec3(0), {0, 1.5F, 0});
  const BodyId lift = add(Shape::box({3, 0.2F, 3}), {-8, 0.2F, 6}, kDriven);
  world_.follow(lift, {.waypoints = {{.position = origin_ + Vec3(-8, 2, 8),
                                      .rotation = portable::angle_axis(2, {0, 1, 0}),
                                      .wait = 0.3F},
                                     {.position = origin_ + Vec3(-8, 0.2F, 6)}}});
}

void Fairground::add_rain() {
  for (const float plot : {-kPlotWidth, 0.F, kPlotWidth}) {
    for (std::size_t i = 0; i < 2 * solids_.size(); ++i) {
      const float level = static_cast<float>(i);
      loose_.push_back(
          world_.spawn({.shape = solids_[i % solids_.size()],
                        .position = origin_ + Vec3(plot, 2 + 0.8F * level, 0) + draw_vector(),
                        .rotation = draw_rotation(),
                        .velocity = draw_vector(),
                        .angular_velocity = 15.F * draw_vector(),
                        .properties = {.mass = 1 + level,
                                       .friction = 0.6F + 0.4F * draw(),
                                       .restitution = i % 4 == 1 ? 0.7F : 0,
                                       .linear_damping = i % 5 == 0 ? 0.3F : 0,
                                       .angular_damping = i % 5 == 1 ? 20.F : 0,
                                       .lock_rotation = {i == 6, false, false},
                                       .report_contacts = i % 2 == 0}}));
    }
  }
}

/// Their regular places make ties, which libraries may sort differently.
void Fairground::add_stacks() {
  for (int row = 0; row < 4; ++row) {
    for (int i = 0; i < 4 - row; ++i) {
      add(Shape::box(Vec3(0.5F)), Vec3(2 * i + row, 2 * row + 1, -32) / 4.F);
    }
  }
  add(Shape::box(Vec3(0.5F)), {6, 0.25F, -8});
  add(Shape::box(Vec3(1)), {6, 1, -8}, {.mass = 100});
}

void Fairground::add_joints() {
  const std::vector<std::pair<JointType, JointSettings>> kinds{
      {JointType::kFixed, {}},
      {JointType::kFixed, {.break_force = 40}},
      {JointType::kBall,
       {.max = 0.6F, .min_twist = -0.2F, .max_twist = 0.3F, .motor = Motor{.max_force = 2}}},
      {JointType::kHinge, {.min = -1, .max = 0.5F, .stiffness = 2}},
      {JointType::kSlider, {.min = -0.5F, .max = 0.5F, .motor = Motor{.speed = 1, .max_force = 8}}},
      {JointType::kDistance, {}},
      {JointType::kDistance, {.max = 1.5F}},
      {JointType::kSpring, {}},
      {JointType::kHinge, {.motor = Motor{.speed = 6}}}};
  Vec3 hook{-10, 4, -16};
  for (const auto& [type, settings] : kinds) {
    hook.x += 2.3F;
    const BodyId upper = add(solids_[0], hook + Vec3(0, -0.5F, 0.6F));
    const BodyId lower = add(solids_[2], hook + Vec3(0, -1.5F, 1));
    const Vec3 axis = glm::normalize(Vec3(1, 0, 0) + 0.3F * draw_vector());
    const Vec3 top = origin_ + hook;
    servo_ = world_.add_joint({type, upper, {}, top - Vec3(0, 0.5F, 0), top, axis, settings});
    world_.add_joint(
        {type, upper, lower, top + Vec3(0, -0.7F, 0.6F), top + Vec3(0, -1.2F, 1), axis, settings});
  }
}

void Fairground::add_movers() {
  for (const Vec3 start :
       {Vec3(8, 1, 3), Vec3(-8, 1.5F, 6), Vec3(-kPlotWidth, 2, 3), Vec3(kPlotWidth, 2, 3)}) {
    steered_.push_back(add(Shape::capsule(0.4F, 1.8F), start,
                           {.motion = Motion::kKinematic, .mass = 80, .report_contacts = true}));
    world_.set_mover(steered_.back(), CharacterSettings{.speed = 3});
  }
  steered_.push_back(add(Shape::sphere(0.5F), {-kPlotWidth, 2, -3}));
  world_.set_mover(steered_.back(), BallSettings{.speed = 3});
  for (const Vec3 start : {Vec3(4, 1, 16), Vec3(kPlotWidth + 4, 2, -4)}) {
    steered_.push_back(add(Shape::box({1.6F, 0.6F, 3}), start, {.mass = 600}));
    world_.set_mover(steered_.back(), VehicleSettings{.speed = 5, .reverse_speed = 3});
  }
}

void Fairground::play(int tick) {
  constexpr int kTicksPerTurn = 20;
  if (tick % kTicksPerTurn != 0) return;
  for (const BodyId id : steered_) {
    world_.steer(id, {.move = {draw(), draw()}, .yaw = 9 * draw(), .jump = draw() > 0.7F});
  }
  meddle(tick / kTicksPerTurn);
}

void Fairground::meddle(int turn) {
  const BodyId id = any_loose_body();
  const Vec3 push = 10.F * draw_vector();
  const Vec3 point = world_.state(id).position + 0.3F * draw_vector();
  switch (turn % 7) {
    case 0:
      return world_.apply_impulse(id, {.linear = push, .point = point});
    case 1:
      return world_.apply_force(id, {push, 0.1F * push, point}, 0.5F);
    case 2:
      return world_.teleport(id, {origin_ + Vec3(0, 4, 0), draw_rotation()});
    case 3:
      return world_.set_shape(id, solids_[turn % solids_.size()]);
    case 4:
      return world_.set_joint(servo_, {.motor = Motor{.target = push.x, .max_force = 90}});
    case 5:
      return world_.set_velocity(add(Shape::sphere(0.05F), {0.7F, 0.6F, -3}), {0, 0, -150}, push);
    default:
      world_.remove(id);
      loose_.push_back(add(solids_[turn % solids_.size()], {0, 5, 0}));
  }
}

BodyId Fairground::add(const Shape& shape, Vec3 position, const Properties& properties) {
  return world_.spawn({.shape = shape, .position = origin_ + position, .properties = properties});
}

BodyId Fairground::any_loose_body() {
  std::erase_if(loose_, [&](BodyId id) { return !world_.contains(id); });
  draw();
  return loose_[(seed_ >> 8) % loose_.size()];
}

float Fairground::draw() {
  seed_ = seed_ * 1664525 + 1013904223;
  return static_cast<float>(seed_ >> 8) * 0x1p-23F - 1;
}

// Braces, unlike a call's parentheses, fix the order of the draws.
Vec3 Fairground::draw_vector() { return Vec3{draw(), draw(), draw()}; }
Quat Fairground::draw_rotation() { return glm::normalize(Quat{draw(), draw(), draw(), draw()}); }

}  // namespace tickwire::physics
