#include "physics/dynamics/buoyancy.hpp"

#include "physics/collision/trajectory.hpp"
#include "physics/dynamics/immersion.hpp"

namespace tickwire::physics {
namespace {

/// Drag grows with the square of the speed above this, and in proportion below it. Otherwise a slow
/// drift would never end.
constexpr float kViscousSpeed = 0.5F;
/// Bobbing makes waves, which damp it by this ratio.
constexpr float kWaveDamping = 0.25F;

/// A character's mover has its own way to swim.
bool can_float(const Body& body) { return body.is_dynamic() && !body.walks(); }

/// Returns three axes as rows. The second is up, and the others follow the body, as a keel does.
Matrix level_axes(const Body& body, const Vector& up) {
  const Matrix& basis = body.frame().getBasis();
  const Vector flattest = basis.getColumn((up * basis).absolute().minAxis());
  const Vector across = up.cross(flattest).normalized();
  return {across, up, across.cross(up)};
}

/// Returns the speed against which a body meets its drag in this step. A very light one reaches its
/// terminal speed at once, and would be shot out if its drag went by the speed that it had.
float speed_ahead(float speed, float force, float mass, float drag_factor, float seconds) {
  if (drag_factor == 0) return 0;
  return std::min(speed + force / mass * seconds, std::sqrt(force / drag_factor));
}

void wake_load(BodyGraph& graph, const Body& fluid) {
  for (const auto& [other, pair] : fluid.edges) {
    if (!can_float(*other) || other->is_awake() || !fluid.reach.overlaps(other->bounds)) continue;
    graph.wake(*other);
    predict_move(*other, graph.step_seconds());
  }
}

}  // namespace

void add_fluid_rows(BodyGraph& graph, Body& body, std::vector<Row>& rows) {
  if (body.trigger_edges == 0 || !can_float(body)) return;
  const Vector up = direction_or(-to_bullet(graph.gravity()), {0, 1, 0});
  const Immersion wet = immersion_of(body, up);
  if (wet.mass < 1e-6F * body.properties.mass) return;

  const float seconds = graph.step_seconds();
  const float mass = body.properties.mass;
  const float gravity = glm::length(graph.gravity()) * std::max(body.properties.gravity_scale, 0.F);
  const float lift = wet.mass * gravity;
  const float stiffness = std::max(wet.waterplane, 0.F) * gravity;
  const float drag = wet.drag / wet.mass;
  const Vector arm = wet.moment / wet.mass - body.centre_offset;
  const Twist flow = wet.flow * (1 / wet.mass);

  // The area that meets the flow along an axis is the wet volume over its size along that axis.
  const Matrix axes = level_axes(body, up);
  Vector size = body.collider().bounds(Frame(axes * body.frame().getBasis())).half() * 2;
  if (wet.waterplane * size.y() > wet.mass) size.setY(wet.mass / wet.waterplane);
  const Vector drag_factors = splat(wet.drag / 2) / size;

  const float speed = std::max(body.velocity.at(arm).distance(flow.linear), kViscousSpeed);
  const float net_lift = std::abs(lift - mass * gravity);
  Vector damping = drag_factors * speed;
  damping.setY(drag_factors.y() *
                   std::max(speed, speed_ahead(speed, net_lift, mass, drag_factors.y(), seconds)) +
               2 * kWaveDamping * drag * std::sqrt(stiffness * std::max(mass, wet.mass)));

  // The same damping acts all over the wet part, and so resists turning too.
  const float rim_speed = body.velocity.angular.distance(flow.angular) * size.length() / 4;
  const Vector at_rim = greater(damping, drag_factors * rim_speed);
  const Vector spread = size * size / 12;
  Vector turn_damping(at_rim.y() * spread.z() + at_rim.z() * spread.y(),
                      at_rim.z() * spread.x() + at_rim.x() * spread.z(),
                      at_rim.x() * spread.y() + at_rim.y() * spread.x());
  // The fluid is measured once a step. With this much more damping, its pull acts as if it had been
  // measured at the end of the step, and never throws a light body past its balance.
  const float pendulum = lift * arm.length();
  damping += Vector(0, stiffness, 0) * seconds;
  turn_damping +=
      Vector(stiffness * 3 * spread.z() + pendulum, 0, stiffness * 3 * spread.x() + pendulum) *
      seconds;

  const auto add = [&](const Vector& axis, const Vector& wanted, float resistance) -> Row& {
    return rows.emplace_back(Row{.kind = Row::Kind::kSpring,
                                 .a = &graph.ground(),
                                 .b = &body,
                                 .axis = axis,
                                 .arm_b = arm,
                                 .speed = axis.dot(wanted),
                                 .damping = resistance,
                                 .min_force = -kUnlimited});
  };
  for (int axis = 0; axis < 3; ++axis) {
    Row& row = add(axes[axis], flow.linear, damping[axis]);
    if (axis != 1 || lift == 0) continue;
    // Lift is a pressed spring. Under the surface it is so long that its force never changes.
    constexpr float kLongestSpring = 1e4F;
    row.stiffness = std::max(stiffness, lift / kLongestSpring);
    row.gap = -lift / row.stiffness;
    row.force = std::min(lift, mass * gravity);
  }
  for (int axis = 0; axis < 3; ++axis) {
    add(axes[axis], flow.angular, turn_damping[axis]).is_torque = true;
  }
}

void add_fluid_rows(BodyGraph& graph, std::vector<Row>& rows) {
  if (!graph.has_fluids()) return;
  const int awake_before = graph.awake().size();
  for (int place = 0; place < awake_before; ++place) {
    if (graph.awake()[place].is_fluid()) wake_load(graph, graph.awake()[place]);
  }
  if (graph.awake().size() > awake_before) graph.sort_awake();
  const auto movers_rows = std::ssize(rows);
  for (Body* body : graph.awake()) add_fluid_rows(graph, *body, rows);
  std::ranges::inplace_merge(rows, rows.begin() + movers_rows, {},
                             [](const Row& row) { return row.b->id; });
}

}  // namespace tickwire::physics
