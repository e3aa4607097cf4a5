#include "room/commands.hpp"

namespace tickwire::commands {
namespace {

void batch(const pb::Batch& batch, Tick tick, Context context) {
  check_count("batch", batch.commands_size(), 0, limits::kBatch, "commands");
  for (int i = 0; i < batch.commands_size(); ++i) {
    within([&] { return list_item("batch.commands", i); },
           [&] {
             if (batch.commands(i).has_batch()) throw InputError("a batch cannot hold a batch");
             dispatch(batch.commands(i), tick,
                      {context.stage, context.transaction, *context.result.add_results()});
           });
  }
}

/// `spawn "ball"`, `remove 7` or `ray`.
template <class Message>
std::string title_of(const pb::Command& command, const Message& message) {
  std::string title =
      pb::Command::descriptor()->FindFieldByNumber(command.kind_case())->json_name();
  if constexpr (requires { message.name(); }) {
    if (!message.name().empty()) return title + " " + quote(message.name());
    if (message.id() != 0) return fmt::format("{} {}", title, message.id());
  }
  return title;
}

}  // namespace

void dispatch(const pb::Command& command, Tick tick, Context context) {
  if (command.tick() != 0 && command.tick() != tick) {
    throw InputError("tick", fmt::format("is {}, but this is tick {}; only a commands file can "
                                         "choose when a command runs",
                                         command.tick(), tick));
  }
  context.result.set_tick(tick);
  const auto run = [&](auto handler, const auto& message) {
    within([&] { return title_of(command, message); }, [&] { handler(message, context); });
  };
  switch (command.kind_case()) {
    // clang-format off
    case pb::Command::kSpawn:       return run(spawn, command.spawn());
    case pb::Command::kRemove:      return run(remove, command.remove());
    case pb::Command::kSet:         return run(set, command.set());
    case pb::Command::kGet:         return run(get, command.get());
    case pb::Command::kImpulse:     return run(impulse, command.impulse());
    case pb::Command::kForce:       return run(force, command.force());
    case pb::Command::kSetVelocity: return run(set_velocity, command.set_velocity());
    case pb::Command::kTeleport:    return run(teleport, command.teleport());
    case pb::Command::kMoveTo:      return run(move_to, command.move_to());
    case pb::Command::kAddJoint:    return run(add_joint, command.add_joint());
    case pb::Command::kSetJoint:    return run(set_joint, command.set_joint());
    case pb::Command::kRemoveJoint: return run(remove_joint, command.remove_joint());
    case pb::Command::kGetJoint:    return run(get_joint, command.get_joint());
    case pb::Command::kRay:         return run(ray, command.ray());
    case pb::Command::kSweep:       return run(sweep, command.sweep());
    case pb::Command::kOverlap:     return run(overlap, command.overlap());
    case pb::Command::kBatch:       return batch(command.batch(), tick, context);
    default: break;
      // clang-format on
  }
  throw InputError("the command is empty, or of a kind that this server does not know");
}

}  // namespace tickwire::commands
