#pragma once

#include "proto/command.pb.h"
#include "room/stage.hpp"

/// One handler for each command. A handler throws InputError to refuse. It may change the rosters
/// at once, but it reads and changes the world only on commit: earlier commands of its batch have
/// not reached the world yet.
namespace tickwire::commands {

struct Context {
  Stage& stage;
  Transaction& transaction;
  pb::Result& result;  // It outlives the commit.
};

/// Calls the command's handler. Its errors start with the command's name.
void dispatch(const pb::Command& command, Tick tick, Context context);

void spawn(const pb::Body& command, Context context);
void remove(const pb::Ref& command, Context context);
void set(const pb::Body& command, Context context);
void get(const pb::Ref& command, Context context);

void impulse(const pb::Impulse& command, Context context);
void force(const pb::Force& command, Context context);
void set_velocity(const pb::SetVelocity& command, Context context);
void teleport(const pb::Teleport& command, Context context);
void move_to(const pb::MoveTo& command, Context context);

void add_joint(const pb::Joint& command, Context context);
void set_joint(const pb::Joint& command, Context context);
void remove_joint(const pb::Ref& command, Context context);
void get_joint(const pb::Ref& command, Context context);

void ray(const pb::Ray& command, Context context);
void sweep(const pb::Sweep& command, Context context);
void overlap(const pb::Overlap& command, Context context);

/// Parts that handlers share. A list that is empty leaves that part of the body as it is.
void place_body(BodyId id, const Floats& position, const Floats& rotation, Context context);
void set_body_velocity(BodyId id, const Floats& velocity, const Floats& angular_velocity,
                       Context context);
void redefine(BodyId id, BodyEntry entry, Context context);

}  // namespace tickwire::commands
