#pragma once

#include "physics/api/progress.hpp"
#include "proto/checkpoint.pb.h"

namespace tickwire {

void write_mover(const physics::MoverProgress& mover, pb::Checkpoint::Mover& out);
/// `definition` is that of the mover's body. Throws InputError.
physics::MoverProgress read_saved_mover(const pb::Checkpoint::Mover& saved,
                                        const pb::Body& definition);

}  // namespace tickwire
