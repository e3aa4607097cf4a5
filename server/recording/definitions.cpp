#include "recording/definitions.hpp"

#include <utility>
#include <vector>

#include "common/text/input_error.hpp"
#include "proto/wire/shared_shape.hpp"

namespace tickwire::recording {

void Definitions::write(const Snapshot& snapshot, pb::Record::Tick& tick) {
  for (const BodyId id : snapshot.removed) shapes_.erase(id);
  std::unordered_map<const pb::Shape*, std::uint32_t> first_with;
  for (const auto& body : snapshot.defined) {
    const auto index = static_cast<std::uint32_t>(tick.defined_size());
    const auto before = std::exchange(shapes_[BodyId{body->id()}], shape_in(body));
    if (!body->has_shape() || before.get() == &body->shape()) {
      *tick.add_defined() = without_shape(*body);
    } else if (const auto [first, is_new] = first_with.try_emplace(&body->shape(), index); is_new) {
      *tick.add_defined() = *body;
    } else {
      *tick.add_defined() = without_shape(*body);
      (*tick.mutable_shape_from())[index] = first->second;
    }
  }
}

void Definitions::read(pb::Record::Tick& tick, Snapshot& snapshot) {
  for (const BodyId id : snapshot.removed) shapes_.erase(id);
  std::vector<std::shared_ptr<const pb::Shape>> earlier;
  for (pb::Body& body : *tick.mutable_defined()) {
    std::shared_ptr<const pb::Shape>& shape = shapes_[BodyId{body.id()}];
    const auto lender = tick.shape_from().find(static_cast<std::uint32_t>(earlier.size()));
    if (body.has_shape()) {
      shape.reset(body.release_shape());
    } else if (lender != tick.shape_from().end()) {
      if (lender->second >= earlier.size()) {
        throw InputError("is damaged", "a body's shape is missing");
      }
      shape = earlier[lender->second];
    }
    earlier.push_back(shape);
    snapshot.defined.push_back(with_shared_shape(std::move(body), shape));
  }
}

}  // namespace tickwire::recording
