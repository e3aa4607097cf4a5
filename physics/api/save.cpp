#include "physics/api/parts.hpp"

namespace tickwire::physics {

struct SavedBody {
  RigidBody body;
  bool is_awake;
  Space::Saved in_space;
  Sleep::Timer sleep_timer;
  SolverMemory solver_memory;
};

/// A pair or a joint. Its own pointers to bodies may dangle, so their ids are kept beside it.
template <typename Constraint>
struct SavedConstraint {
  BodyId a;
  BodyId b;
  Constraint constraint;
};

struct SavedWorld::Contents {
  std::vector<SavedBody> moving;
  std::shared_ptr<const std::vector<SavedBody>> statics;
  std::vector<SavedConstraint<Pair>> pairs;  // Those beyond `pair_count` only keep their memory.
  std::size_t pair_count = 0;
  std::vector<SavedConstraint<Joint>> joints;
  Orders orders;
  Movers::Saved movers;

  void add(const Pair& pair) {
    if (pair_count == pairs.size()) pairs.emplace_back();
    SavedConstraint<Pair>& saved = pairs[pair_count++];
    saved.a = pair.a->id;
    saved.b = pair.b->id;
    saved.constraint = pair;
  }
};

SavedWorld::SavedWorld() : contents_(std::make_unique<Contents>()) {}
SavedWorld::SavedWorld(SavedWorld&&) noexcept = default;
SavedWorld& SavedWorld::operator=(SavedWorld&&) noexcept = default;
SavedWorld::~SavedWorld() = default;

void World::save(SavedWorld& into) const {
  Parts& parts = *parts_;
  SavedWorld::Contents& saved = *into.contents_;
  const auto copy_of = [&](const Body& body) {
    return SavedBody{body, body.is_awake(), parts.space.save(body), parts.sleep.timer(body),
                     parts.solver->memory(body)};
  };

  if (!parts.has_saved_statics()) {
    std::vector<SavedBody> statics;
    for (const auto& [id, body] : parts.graph.bodies()) {
      if (body.is_static()) statics.push_back(copy_of(body));
    }
    parts.keep_saved_statics(std::make_shared<const std::vector<SavedBody>>(std::move(statics)));
  }
  saved.statics = parts.saved_statics;

  saved.moving.clear();
  saved.pair_count = 0;
  for (const Body* body : parts.graph.moving()) {
    saved.moving.push_back(copy_of(*body));
    for (const auto& [other, pair] : body->edges) {
      if (other->id > body->id || other->is_static()) saved.add(*pair);
    }
  }
  saved.joints.clear();
  for (const auto& [id, joint] : parts.graph.joints()) {
    saved.joints.push_back({joint.a.body->id, joint.b.body->id, joint});
  }
  saved.orders = parts.orders;
  saved.movers = parts.movers.save();
}

void World::restore(const SavedWorld& from) {
  Parts& parts = *parts_;
  BodyGraph& graph = parts.graph;
  const SavedWorld::Contents& saved = *from.contents_;
  check(saved.statics != nullptr, "a world is restored from a save that was made");
  const bool has_same_statics = parts.has_saved_statics() && parts.saved_statics == saved.statics;

  // With its pairs and joints out of the way, each body can be put back by itself.
  for (Body* body : graph.moving()) {
    while (!body->edges.empty()) parts.space.pairs().remove(*body->edges.back().pair);
  }
  while (!graph.joints().empty()) {
    Joint& joint = graph.joints().rbegin()->second;
    parts.solver->forget(joint);
    graph.remove(joint);
  }

  BodySet leftovers;
  for (Body* body : graph.moving()) leftovers.add(*body);
  if (!has_same_statics) {
    for (auto& [id, body] : graph.bodies()) leftovers.add(body);
  }
  const auto put_back = [&](const SavedBody& record) {
    Body* found = graph.find(record.body.id);
    Body& body = found != nullptr ? *found : graph.add(record.body);
    leftovers.remove(body);
    graph.change(body, [&] { static_cast<RigidBody&>(body) = record.body; });
    body.clear_move();
    body.acceleration = {};
    record.is_awake ? graph.awake().add(body) : graph.awake().remove(body);
    parts.space.restore(body, record.in_space);
    parts.sleep.timer(body) = record.sleep_timer;
    parts.solver->memory(body) = record.solver_memory;
    parts.solver->review(body);
  };
  std::ranges::for_each(saved.moving, put_back);
  if (!has_same_statics) std::ranges::for_each(*saved.statics, put_back);
  for (Body* body : leftovers) parts.erase(*body);
  parts.keep_saved_statics(saved.statics);

  const auto body_with = [&](BodyId id) -> Body& {
    return id == BodyId{} ? graph.ground() : graph.body(id);
  };
  for (const auto& [a, b, pair] : std::span(saved.pairs).first(saved.pair_count)) {
    parts.space.pairs().add(pair, body_with(a), body_with(b));
  }
  for (auto [a, b, joint] : saved.joints) {
    joint.a.body = &body_with(a);
    joint.b.body = &body_with(b);
    parts.solver->review(graph.add(joint));
  }
  parts.orders = saved.orders;
  parts.movers.restore(saved.movers);
  parts.events.clear();
}

}  // namespace tickwire::physics
