#include "room/room.hpp"

#include "room/capture.hpp"
#include "room/commands.hpp"

namespace tickwire {

struct Room::State {
  State(const pb::Scene& scene, int tick_rate) : stage(scene, tick_rate) {
    if (!scene.level().empty()) throw InputError("level", "needs a scene that comes from a file");
    add_each("bodies", scene.bodies(), commands::spawn);
    add_each("joints", scene.joints(), commands::add_joint);
    publish(0);
  }

  /// A scene's bodies and joints go through the same handlers as commands.
  template <class Messages, class Handler>
  void add_each(std::string_view list, const Messages& messages, Handler handler) {
    pb::Result result;
    for (int i = 0; i < messages.size(); ++i) {
      Transaction transaction;
      within([&] { return list_item(list, i, messages[i].name()); },
             [&] {
               handler(messages[i], {stage, transaction, result});
             });
      transaction.commit();
    }
  }

  void publish(Tick tick) {
    latest = capture(stage, tick, first_unseen);
    first_unseen = stage.bodies.next_id();
  }

  Stage stage;
  std::unique_ptr<Rules> rules;
  CommandListener listener;
  std::shared_ptr<const Snapshot> latest;
  BodyId first_unseen{};
};

Room::Room(const pb::Scene& scene, int tick_rate)
    : state_(within([&] { return scene.source().empty() ? "the scene" : scene.source(); },
                    [&] { return std::make_unique<State>(scene, tick_rate); })) {}

Room::~Room() = default;

void Room::set_rules(std::unique_ptr<Rules> rules) { state_->rules = std::move(rules); }

void Room::set_listener(CommandListener listener) { state_->listener = std::move(listener); }

void Room::feed(PlayerId, const pb::Input&) {}

int Room::tick_rate() const { return state_->stage.settings.tick_rate; }

pb::Result Room::apply(const pb::Command& command) {
  pb::Result result;
  Transaction transaction;
  try {
    commands::dispatch(command, tick() + 1, {state_->stage, transaction, result});
  } catch (const InputError& error) {
    transaction.abort();
    result.Clear();
    result.set_tick(tick() + 1);
    result.set_error(error.what());
    return result;
  }
  transaction.commit();
  if (state_->listener) state_->listener(command, result);
  return result;
}

std::shared_ptr<const Snapshot> Room::step() {
  state_->stage.world.step();
  state_->publish(tick() + 1);
  return state_->latest;
}

std::shared_ptr<const Snapshot> Room::snapshot() const { return state_->latest; }

Tick Room::tick() const { return state_->latest->tick; }

std::uint64_t Room::hash() const { return state_->stage.world.hash(); }

std::vector<BodyView> Room::bodies() const {
  const Stage& stage = state_->stage;
  std::vector<BodyView> views;
  views.reserve(stage.bodies.entries().size());
  for (const auto& [id, entry] : stage.bodies.entries()) {
    views.push_back({entry.definition.get(), &entry.shape, stage.world.state(id)});
  }
  return views;
}

std::vector<physics::Penetration> Room::penetrations(float depth) const {
  return state_->stage.world.penetrations(depth);
}

}  // namespace tickwire
