#pragma once

#include <cstddef>

/// What scenes and commands may hold. Each limit lies far above real use, and far below where
/// single precision or memory gives out.
namespace tickwire::limits {

struct Range {
  float min;
  float max;
};

constexpr Range up_to(float max) { return {0, max}; }
constexpr Range either_way(float max) { return {-max, max}; }

// Of vectors, these bound each component.
inline constexpr float kDistance = 1e6F;
inline constexpr float kSpeed = 1e4F;
inline constexpr float kSpin = 1e4F;
inline constexpr float kAngle = 1e6F;
inline constexpr float kGravity = 1e4F;
inline constexpr float kAcceleration = 1e6F;  // The top speed in about a tick.
inline constexpr float kForce = 1e15F;        // The greatest mass at the greatest acceleration.

inline constexpr Range kSize{1e-4F, 1e5F};
inline constexpr Range kMass{1e-6F, 1e9F};
inline constexpr Range kFriction = up_to(100);
inline constexpr Range kRestitution = up_to(1);  // More would make energy.
inline constexpr Range kDamping = up_to(1e4F);
inline constexpr Range kDensity = up_to(1e6F);
inline constexpr Range kDrag = up_to(1e4F);
inline constexpr Range kGravityScale = either_way(1000);
inline constexpr Range kSeconds = up_to(1e6F);
inline constexpr Range kMoverSpeed = up_to(1000);
inline constexpr Range kSlope = up_to(1.56F);  // Short of a wall, and of any angle in degrees.
inline constexpr Range kRewind = up_to(5);
inline constexpr Range kViewRadius{1, kDistance};

inline constexpr int kTickRate = 1000;
inline constexpr std::size_t kBodies = 1'000'000;  // At one time; joints likewise.
inline constexpr std::size_t kSeats = 10'000;
inline constexpr std::size_t kBatch = 100'000;
// A body may get a force of 10 s on every tick, at the highest tick rate, twice over.
inline constexpr std::size_t kForcesOnABody = 20'000;
inline constexpr std::size_t kNameBytes = 256;
inline constexpr std::size_t kDataBytes = 65'536;  // A body's data, one state, one message.
inline constexpr std::size_t kStateBytes = std::size_t{1} << 20;  // A late joiner gets it all.
inline constexpr std::size_t kMessageBytesATick = std::size_t{2} << 20;
inline constexpr std::size_t kWaypoints = 100'000;
inline constexpr std::size_t kHullPoints = 1'000'000;
inline constexpr std::size_t kTriangles = 10'000'000;  // Of a mesh, a heightfield or a level.
inline constexpr std::size_t kCompoundChildren = 10'000;
inline constexpr std::size_t kFileBytes = std::size_t{1} << 30;

// A level's compressed data may unpack to so many times the size of its files, and to the least
// amount in any case.
inline constexpr std::size_t kUnpackingRatio = 256;
inline constexpr std::size_t kLeastUnpackedBytes = std::size_t{64} << 20;
inline constexpr std::size_t kLevelNumbers = 50 * kTriangles;  // A skinned triangle takes 36.

// Protobuf's parsers stop at 100 nested messages, and a level of data takes three.
inline constexpr int kDataDepth = 16;
inline constexpr int kCompoundDepth = 8;
inline constexpr int kPrefabDepth = 8;

inline constexpr int kHookDepth = 8;
inline constexpr std::size_t kWaitingHooks = 100'000;

}  // namespace tickwire::limits
