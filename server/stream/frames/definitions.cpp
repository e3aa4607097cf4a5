#include "stream/frames/definitions.hpp"

#include <string>
#include <utility>

#include "proto/wire/framing.hpp"
#include "proto/wire/shared_shape.hpp"

namespace tickwire {
namespace {

// These are in bytes. Boxes, spheres and the like stay with their bodies.
constexpr std::size_t kLargeShape = 128;
constexpr std::size_t kMaxJoined = 256 << 10;

}  // namespace

void Definitions::define(const std::shared_ptr<const pb::Body>& body) {
  std::shared_ptr<const Slot> slot = use_shape(body);
  std::string bytes;
  if (!slot) {
    append_server_message(bytes, pb::ServerMessage::kBodyFieldNumber, *body);
  } else {
    pb::ServerMessage message;
    *message.mutable_body() = without_shape(*body);
    message.set_shape_slot(slot->number);
    append_framed(bytes, message);
  }
  SharedBytes message = add(std::move(bytes));
  release(std::exchange(bodies_[BodyId{body->id()}],
                        Body{revision_, std::move(message), std::move(slot)}));
}

void Definitions::remove(BodyId id) {
  if (const auto gone = bodies_.extract(id)) release(gone.mapped());
}

const SharedBytes& Definitions::joined() const {
  if (!joined_ && size_ <= kMaxJoined) {
    std::string bytes;
    bytes.reserve(size_);
    for (const auto& [revision, message] : messages_) bytes += *message;
    joined_ = share(std::move(bytes));
  }
  return joined_;
}

void Definitions::erase(Revision revision) {
  if (const auto gone = messages_.extract(revision)) size_ -= gone.mapped()->size();
  joined_.reset();
}

SharedBytes Definitions::add(std::string message) {
  size_ += message.size();
  joined_.reset();
  return messages_[++revision_] = share(std::move(message));
}

std::shared_ptr<const Definitions::Slot> Definitions::use_shape(
    const std::shared_ptr<const pb::Body>& body) {
  if (const auto known = shapes_.find(&body->shape()); known != shapes_.end()) {
    ++known->second.users;
    return known->second.slot;
  }
  if (body->shape().ByteSizeLong() < kLargeShape) return nullptr;

  if (free_slots_.empty()) free_slots_.push_back(static_cast<std::uint32_t>(shapes_.size()) + 1);
  pb::SharedShape message;
  message.set_slot(free_slots_.back());
  free_slots_.pop_back();
  *message.mutable_shape() = body->shape();
  std::string bytes;
  append_server_message(bytes, pb::ServerMessage::kShapeFieldNumber, message);
  SharedBytes added = add(std::move(bytes));
  auto slot = std::make_shared<const Slot>(
      Slot{message.slot(), revision_, std::move(added), shape_in(body), box_around(body->shape())});
  shapes_[&body->shape()] = {slot, 1};
  return slot;
}

void Definitions::release(const Body& body) {
  erase(body.revision);
  if (!body.slot) return;
  const auto used = shapes_.find(body.slot->shape.get());
  if (--used->second.users > 0) return;
  erase(body.slot->revision);
  free_slots_.push_back(body.slot->number);
  shapes_.erase(used);
}

}  // namespace tickwire
