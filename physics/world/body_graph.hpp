#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "physics/world/joint.hpp"
#include "physics/world/journal.hpp"

namespace tickwire::physics {

/// Owns a world's bodies and the joints between them, and knows which bodies are awake.
class BodyGraph {
 public:
  explicit BodyGraph(const WorldDef& world);
  BodyGraph(const BodyGraph&) = delete;
  BodyGraph& operator=(const BodyGraph&) = delete;

  /// A body starts asleep, and must have no edges or joints left when it goes.
  Body& add(const RigidBody& state);
  void remove(Body& body);
  /// Makes a change that may turn a static body into a moving one, or the reverse.
  template <typename Change>
  void change(Body& body, const Change& make) {
    journal_.note(body);
    make();
    journal_.note(body);
    body.is_static() ? moving_.remove(body) : moving_.add(body);
    body.is_fluid() ? fluids_.add(body) : fluids_.remove(body);
  }
  Joint& add(const Joint& made);
  void remove(Joint& joint);

  [[nodiscard]] Body* find(BodyId id);
  /// An unknown id throws std::out_of_range.
  [[nodiscard]] Body& body(BodyId id) { return bodies_.at(id); }
  [[nodiscard]] Joint& joint(JointId id) { return joints_.at(id); }
  /// It is the other end of joints to the world, and is in no list.
  [[nodiscard]] Body& ground() { return ground_; }
  /// Their order differs from platform to platform, so no result may depend on it.
  [[nodiscard]] std::unordered_map<BodyId, Body>& bodies() { return bodies_; }
  [[nodiscard]] std::map<JointId, Joint>& joints() { return joints_; }
  /// These are all the bodies that are not static.
  [[nodiscard]] const BodySet& moving() const { return moving_; }
  [[nodiscard]] bool has_fluids() const { return fluids_.size() > 0; }

  [[nodiscard]] AwakeBodies& awake() { return awake_; }
  /// Has a body take part in the next step, and show in the next report.
  void wake(Body& body);
  /// Puts the awake bodies in the order in which they are solved: the dynamic ones first, and by
  /// id. So nothing depends on the order in which they woke.
  void sort_awake();

  void apply_impulse(Body& body, const Twist& impulse, const Vector& lever);
  /// It acts in the step that is under way.
  void apply_force(Body& body, const Twist& force, const Vector& lever);
  void reset_acceleration(Body& body) const;

  [[nodiscard]] Journal& journal() { return journal_; }
  [[nodiscard]] Vec3 gravity() const { return gravity_; }
  [[nodiscard]] float step_seconds() const { return step_seconds_; }
  void validate() const;

 private:
  Vec3 gravity_;
  float step_seconds_;
  std::unordered_map<BodyId, Body> bodies_;
  std::map<JointId, Joint> joints_;
  Body ground_;
  std::vector<int> free_indices_;
  BodySet moving_;
  BodySet fluids_;
  AwakeBodies awake_;
  Journal journal_;
};

}  // namespace tickwire::physics
