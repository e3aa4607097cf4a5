// Jolt with its defaults. It takes ball and hinge joints.
// clang-format off
#include <Jolt/Jolt.h>  // Its other headers need this one first.
// clang-format on

#include <map>
#include <stdexcept>
#include <vector>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/GroupFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include "tests/bench/engines/runner.hpp"

namespace tickwire::bench {
namespace {

using namespace JPH;

enum Layer : ObjectLayer {
  kStatic,
  kMoving,
  kGhost,
  kLayers
};  // A ghost's mask excludes its own layer.

Vec3 vec(const json& object, const char* key, Vec3 fallback = Vec3::sZero()) {
  return object.contains(key) ? Vec3(object[key][0], object[key][1], object[key][2]) : fallback;
}

Quat rotation(const json& object) {
  const json q = object.value("rotation", json{0, 0, 0, 1});
  return Quat(q[0], q[1], q[2], q[3]).Normalized();
}

ShapeRefC shape_of(const json& shape) {
  static std::map<std::string, ShapeRefC> made;
  ShapeRefC& result = made[shape.dump()];
  if (result) return result;
  const std::string& kind = shape.begin().key();
  const json& fields = shape.front();
  const float radius = fields.value("radius", 0.0F), half = fields.value("height", 0.0F) / 2;
  if (kind == "box")
    return result = new BoxShape(vec(fields, "size") / 2,
                                 std::min(0.05F, vec(fields, "size").ReduceMin() / 4));
  if (kind == "sphere") return result = new SphereShape(radius);
  if (kind == "capsule") return result = new CapsuleShape(half - radius, radius);
  if (kind == "cylinder")
    return result = new CylinderShape(half, radius, std::min(0.05F, std::min(half, radius) / 2));
  if (kind == "hull") {
    ConvexHullShapeSettings hull;
    const json& p = fields["points"];
    for (size_t i = 0; i < p.size(); i += 3)
      hull.mPoints.emplace_back(float(p[i]), float(p[i + 1]), float(p[i + 2]));
    hull.mMaxConvexRadius = cDefaultConvexRadius;
    return result = hull.Create().Get();
  }
  if (kind == "mesh") {
    VertexList vertices;
    IndexedTriangleList triangles;
    const json &v = fields["vertices"], &t = fields["indices"];
    for (size_t i = 0; i < v.size(); i += 3)
      vertices.emplace_back(float(v[i]), float(v[i + 1]), float(v[i + 2]));
    for (size_t i = 0; i < t.size(); i += 3)
      triangles.emplace_back(uint32(t[i]), uint32(t[i + 1]), uint32(t[i + 2]));
    return result = MeshShapeSettings(vertices, triangles).Create().Get();
  }
  if (kind == "heightfield") {  // It must be square.
    const std::vector<float> heights = fields["heights"];
    const float spacing = fields.value("spacing", 1.0F);
    const float corner = (1 - float(fields["columns"])) * spacing / 2;
    return result = HeightFieldShapeSettings(heights.data(), {corner, 0, corner},
                                             {spacing, 1, spacing}, fields["columns"])
                        .Create()
                        .Get();
  }
  StaticCompoundShapeSettings compound;
  for (const json& child : fields["children"])
    compound.AddShape(vec(child, "position"), rotation(child), shape_of(child["shape"]));
  return result = compound.Create().Get();
}

Body* add_body(BodyInterface& world, const json& body) {
  const std::string motion = body.value("motion", "dynamic");
  const auto type = motion == "static"      ? EMotionType::Static
                    : motion == "kinematic" ? EMotionType::Kinematic
                                            : EMotionType::Dynamic;
  const Layer layer = !(body.value("layer", 1u) & body.value("mask", ~0u)) ? kGhost
                      : motion == "static"                                 ? kStatic
                                                                           : kMoving;
  BodyCreationSettings settings(shape_of(body["shape"]), vec(body, "position"), rotation(body),
                                type, layer);
  settings.mLinearVelocity = vec(body, "velocity");
  settings.mAngularVelocity = vec(body, "angularVelocity");
  settings.mFriction = body.value("friction", 0.5F);
  settings.mRestitution = body.value("restitution", 0.0F);
  settings.mLinearDamping = settings.mAngularDamping = 0;
  settings.mAllowSleeping = body.value("canSleep", true);
  settings.mOverrideMassProperties = EOverrideMassProperties::CalculateInertia;
  settings.mMassPropertiesOverride.mMass = body.value("mass", 1.0F);
  if (settings.mLinearVelocity.Length() > 30) settings.mMotionQuality = EMotionQuality::LinearCast;
  Body* made = world.CreateBody(settings);
  world.AddBody(made->GetID(), EActivation::Activate);
  return made;
}

Constraint* make_joint(const json& joint, Body& a, Body& b) {
  if (joint["type"] == "ball") {
    PointConstraintSettings ball;
    ball.mPoint1 = ball.mPoint2 = vec(joint, "anchor");
    return ball.Create(a, b);
  }
  HingeConstraintSettings hinge;
  hinge.mPoint1 = hinge.mPoint2 = vec(joint, "anchor");
  hinge.mHingeAxis1 = hinge.mHingeAxis2 = vec(joint, "axis", Vec3::sAxisY());
  hinge.mNormalAxis1 = hinge.mNormalAxis2 = hinge.mHingeAxis1.GetNormalizedPerpendicular();
  if (joint.contains("limits")) {
    hinge.mLimitsMin = joint["limits"]["min"];
    hinge.mLimitsMax = joint["limits"]["max"];
  }
  return hinge.Create(a, b);
}

class Jolt final : public Engine {
 public:
  Jolt(const json& scene, int threads) {
    pairs_.EnableCollision(kMoving, kStatic);
    pairs_.EnableCollision(kMoving, kMoving);
    for (uint8 layer = 0; layer < kLayers; ++layer)
      trees_.MapObjectToBroadPhaseLayer(layer, BroadPhaseLayer(layer));
    filter_.emplace(trees_, kLayers, pairs_, kLayers);
    system_.Init(65536, 0, 1 << 19, 1 << 17, trees_, *filter_, pairs_);
    system_.SetGravity(vec(scene, "gravity", {0, -9.81F, 0}));

    for (const json& body : scene["bodies"])
      bodies_.push_back(add_body(system_.GetBodyInterface(), body));
    const Ref<GroupFilterTable> jointed =
        new GroupFilterTable(uint(scene.contains("joints") ? bodies_.size() : 1));
    for (const json& joint : scene.value("joints", json::array())) {
      const uint a = uint(joint["a"]["id"]) - 1;
      const uint b = uint(joint["b"]["id"]) - 1;
      system_.AddConstraint(make_joint(joint, *bodies_[a], *bodies_[b]));
      jointed->DisableCollision(a, b);
      for (const uint end : {a, b}) bodies_[end]->SetCollisionGroup({jointed, 0, end});
    }
    system_.OptimizeBroadPhase();
    if (threads == 1) {
      jobs_ = std::make_unique<JobSystemSingleThreaded>(cMaxPhysicsJobs);
    } else {
      jobs_ =
          std::make_unique<JobSystemThreadPool>(cMaxPhysicsJobs, cMaxPhysicsBarriers, threads - 1);
    }
  }

  void step() override {
    if (system_.Update(1.0F / 60, 1, &scratch_, jobs_.get()) != EPhysicsUpdateError::None) {
      throw std::runtime_error("Jolt ran out of room for contacts");
    }
  }

  std::optional<Placing> placing(int index) override {
    const Vec3 p = bodies_[index]->GetPosition();
    const Quat q = bodies_[index]->GetRotation();
    return Placing{p.GetX(), p.GetY(), p.GetZ(), q.GetX(), q.GetY(), q.GetZ(), q.GetW()};
  }

  bool finds(Query query, const Segment& segment) override {
    const Vec3 from(segment[0], segment[1], segment[2]);
    const Vec3 way(segment[3], segment[4], segment[5]);
    const NarrowPhaseQuery& space = system_.GetNarrowPhaseQueryNoLock();
    if (query == Query::kRay) {
      RayCastResult hit;
      return space.CastRay(RRayCast(from, way), hit);
    }
    if (query == Query::kOverlap) {
      ClosestHitPerBodyCollisionCollector<CollideShapeCollector> all;
      space.CollideShape(probe_, Vec3::sOne(), Mat44::sTranslation(from), {}, from, all);
      return all.HadHit();
    }
    ClosestHitCollisionCollector<CastShapeCollector> first;
    space.CastShape({probe_, Vec3::sOne(), Mat44::sTranslation(from), way}, {}, from, first);
    return first.HadHit();
  }

 private:
  ObjectLayerPairFilterTable pairs_{kLayers};
  BroadPhaseLayerInterfaceTable trees_{kLayers, kLayers};
  std::optional<ObjectVsBroadPhaseLayerFilterTable> filter_;
  PhysicsSystem system_;
  TempAllocatorImpl scratch_{512 << 20};
  std::unique_ptr<JobSystem> jobs_;
  std::vector<Body*> bodies_;
  ShapeRefC probe_ = new CapsuleShape(kProbeHalfLength, kProbeRadius);
};

}  // namespace

std::unique_ptr<Engine> make_engine(const Setup& setup) {
  JPH::RegisterDefaultAllocator();
  JPH::Factory::sInstance = new JPH::Factory;
  JPH::RegisterTypes();
  return std::make_unique<Jolt>(setup.scene, setup.threads);
}

}  // namespace tickwire::bench
