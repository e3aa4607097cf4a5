// Box3D with its defaults, which are four substeps. It takes fixed, ball and hinge joints.
#include <algorithm>
#include <iostream>
#include <map>
#include <vector>

#include <box3d/box3d.h>

#include "tests/bench/engines/runner.hpp"

namespace tickwire::bench {
namespace {

b3Vec3 vec(const json& object, const char* key, b3Vec3 fallback = {}) {
  return object.contains(key) ? b3Vec3{object[key][0], object[key][1], object[key][2]} : fallback;
}

b3Transform pose(const json& object) {
  const json q = object.value("rotation", json{0, 0, 0, 1});
  return {vec(object, "position"), b3NormalizeQuat({{q[0], q[1], q[2]}, q[3]})};
}

std::vector<b3Vec3> points(const json& flat) {
  std::vector<b3Vec3> result;
  for (size_t i = 0; i < flat.size(); i += 3) result.push_back({flat[i], flat[i + 1], flat[i + 2]});
  return result;
}

b3HullData* hull_of(const json& shape) {
  static std::map<std::string, b3HullData*> made;
  b3HullData*& hull = made[shape.dump()];
  if (hull) return hull;
  if (shape.contains("cylinder")) {
    const float height = shape["cylinder"]["height"];
    return hull = b3CreateCylinder(height, shape["cylinder"]["radius"], -height / 2, 24);
  }
  const auto corners = points(shape["hull"]["points"]);
  constexpr int kMostCorners = 44;  // It refuses hulls with more edges, so it gets simpler ones.
  const int count = int(corners.size());
  return hull = b3CreateHull(corners.data(), count, std::min(count, kMostCorners));
}

void attach(b3BodyId body, const b3ShapeDef& def, const json& shape, b3Transform at) {
  if (shape.contains("box")) {
    const b3Vec3 size = vec(shape["box"], "size");
    const b3BoxHull box = b3MakeTransformedBoxHull(size.x / 2, size.y / 2, size.z / 2, at);
    b3CreateHullShape(body, &def, &box.base);
  } else if (shape.contains("sphere")) {
    const b3Sphere sphere{at.p, shape["sphere"]["radius"]};
    b3CreateSphereShape(body, &def, &sphere);
  } else if (shape.contains("capsule")) {
    const float radius = shape["capsule"]["radius"],
                half = float(shape["capsule"]["height"]) / 2 - radius;
    const b3Capsule capsule{b3TransformPoint(at, {0, -half, 0}), b3TransformPoint(at, {0, half, 0}),
                            radius};
    b3CreateCapsuleShape(body, &def, &capsule);
  } else if (shape.contains("mesh")) {
    auto vertices = points(shape["mesh"]["vertices"]);
    std::vector<int32_t> indices = shape["mesh"]["indices"];
    b3MeshDef mesh{};
    mesh.vertices = vertices.data();
    mesh.vertexCount = int(vertices.size());
    mesh.indices = indices.data();
    mesh.triangleCount = int(indices.size() / 3);
    mesh.identifyEdges = true;
    b3CreateMeshShape(body, &def, b3CreateMesh(&mesh, nullptr, 0), b3Vec3_one);
  } else if (shape.contains("heightfield")) {
    const json& field = shape["heightfield"];
    std::vector<float> heights = field["heights"];
    const auto [low, high] = std::ranges::minmax(heights);
    const float spacing = field.value("spacing", 1.0F);
    const b3HeightFieldDef grid{
        heights.data(), nullptr, {spacing, 1, spacing}, field["columns"], field["rows"], low,
        high,           false};
    // Its heightfields start at a corner.
    const b3Vec3 corner{float(1 - grid.countX) * spacing / 2, 0,
                        float(1 - grid.countZ) * spacing / 2};
    b3Body_SetTransform(body, b3Add(b3Body_GetPosition(body), corner), b3Body_GetRotation(body));
    b3CreateHeightFieldShape(body, &def, b3CreateHeightField(&grid));
  } else if (shape.contains("compound")) {
    for (const json& child : shape["compound"]["children"])
      attach(body, def, child["shape"], b3MulTransforms(at, pose(child)));
  } else {
    b3CreateTransformedHullShape(body, &def, hull_of(shape), at, b3Vec3_one);
  }
}

b3BodyId add_body(b3WorldId world, const json& body) {
  const std::string motion = body.value("motion", "dynamic");
  b3BodyDef def = b3DefaultBodyDef();
  def.type = motion == "static"      ? b3_staticBody
             : motion == "kinematic" ? b3_kinematicBody
                                     : b3_dynamicBody;
  def.position = pose(body).p;
  def.rotation = pose(body).q;
  def.enableSleep = body.value("canSleep", true);
  const b3BodyId id = b3CreateBody(world, &def);

  b3ShapeDef shape = b3DefaultShapeDef();
  shape.baseMaterial.friction = body.value("friction", 0.5F);
  shape.baseMaterial.restitution = body.value("restitution", 0.0F);
  shape.filter.categoryBits = body.value("layer", 1u);
  shape.filter.maskBits = body.value("mask", ~0u);
  attach(id, shape, body["shape"], b3Transform_identity);
  if (def.type == b3_dynamicBody) {
    b3MassData mass = b3Body_GetMassData(id);
    const float scale = body.value("mass", 1.0F) / mass.mass;
    mass.mass *= scale;
    for (b3Vec3* column : {&mass.inertia.cx, &mass.inertia.cy, &mass.inertia.cz})
      *column = b3MulSV(scale, *column);
    b3Body_SetMassData(id, mass);
  }
  b3Body_SetLinearVelocity(id, vec(body, "velocity"));
  b3Body_SetAngularVelocity(id, vec(body, "angularVelocity"));
  return id;
}

void add_joint(b3WorldId world, const json& joint, const std::vector<b3BodyId>& bodies) {
  const b3BodyId a = bodies.at(int(joint["a"]["id"]) - 1), b = bodies.at(int(joint["b"]["id"]) - 1);
  const b3Transform frame{
      vec(joint, "anchor", b3Body_GetPosition(a)),
      b3ComputeQuatBetweenUnitVectors(b3Vec3_axisZ, b3Normalize(vec(joint, "axis", b3Vec3_axisY)))};
  const auto placed = [&](auto def) {
    def.base.bodyIdA = a;
    def.base.bodyIdB = b;
    def.base.localFrameA = b3InvMulTransforms(b3Body_GetTransform(a), frame);
    def.base.localFrameB = b3InvMulTransforms(b3Body_GetTransform(b), frame);
    return def;
  };
  if (joint["type"] == "hinge") {
    auto def = placed(b3DefaultRevoluteJointDef());
    if ((def.enableLimit = joint.contains("limits"))) {
      def.lowerAngle = joint["limits"]["min"];
      def.upperAngle = joint["limits"]["max"];
    }
    b3CreateRevoluteJoint(world, &def);
  } else if (joint["type"] == "ball") {
    const auto def = placed(b3DefaultSphericalJointDef());
    b3CreateSphericalJoint(world, &def);
  } else {
    const auto def = placed(b3DefaultWeldJointDef());
    b3CreateWeldJoint(world, &def);
  }
}

class Box3d final : public Engine {
 public:
  Box3d(const json& scene, int threads) {
    b3WorldDef def = b3DefaultWorldDef();
    def.gravity = vec(scene, "gravity", {0, -9.81F, 0});
    def.workerCount = threads;
    world_ = b3CreateWorld(&def);
    for (const json& body : scene["bodies"]) bodies_.push_back(add_body(world_, body));
    for (const json& joint : scene.value("joints", json::array()))
      add_joint(world_, joint, bodies_);
  }

  void step() override { b3World_Step(world_, 1.0F / 60, 4); }

  std::optional<Placing> placing(int index) override {
    const b3Vec3 p = b3Body_GetPosition(bodies_[index]);
    const b3Quat q = b3Body_GetRotation(bodies_[index]);
    return Placing{p.x, p.y, p.z, q.v.x, q.v.y, q.v.z, q.s};
  }

  bool finds(Query query, const Segment& segment) override {
    const b3Vec3 from{segment[0], segment[1], segment[2]};
    const b3Vec3 way{segment[3], segment[4], segment[5]};
    const b3QueryFilter all = b3DefaultQueryFilter();
    if (query == Query::kRay) return b3World_CastRayClosest(world_, from, way, all).hit;

    const std::array<b3Vec3, 2> ends{{{0, -kProbeHalfLength, 0}, {0, kProbeHalfLength, 0}}};
    const b3ShapeProxy probe{ends.data(), 2, kProbeRadius};
    bool found = false;
    if (query == Query::kOverlap) {
      const auto note = [](b3ShapeId, void* flag) { return *static_cast<bool*>(flag) = true; };
      b3World_OverlapShape(world_, from, &probe, all, note, &found);
    } else {
      const auto shorten = [](b3ShapeId, b3Pos, b3Vec3, float share, uint64_t, int, int,
                              void* flag) {
        *static_cast<bool*>(flag) = true;
        return share;
      };
      b3World_CastShape(world_, from, &probe, way, all, shorten, &found);
    }
    return found;
  }

 private:
  b3WorldId world_;
  std::vector<b3BodyId> bodies_;
};

}  // namespace

std::unique_ptr<Engine> make_engine(const Setup& setup) {
  b3SetLogFcn([](const char* message) { std::cerr << message << '\n'; });
  return std::make_unique<Box3d>(setup.scene, setup.threads);
}

}  // namespace tickwire::bench
