#include "stream/definitions.hpp"

#include <string>
#include <utility>

#include "proto/framing.hpp"
#include "proto/shared_shape.hpp"

namespace tickwire {
namespace {

// In bytes. Boxes, spheres and the like stay with their bodies.
constexpr std::size_t kLargeShape = 128;
constexpr std::size_t kMaxJoined = 256 << 10;

}  // namespace

void Definitions::define(const std::shared_ptr<const pb::Body>& body) {
  const std::uint32_t slot = use_shape(body);
  std::string bytes;
  if (slot == 0) {
    append_server_message(bytes, pb::ServerMessage::kBodyFieldNumber, *body);
  } else {
    pb::ServerMessage message;
    *message.mutable_body() = without_shape(*body);
    message.set_shape_slot(slot);
    append_framed(bytes, message);
  }
  const Body fresh{add(std::move(bytes)), slot == 0 ? nullptr : &body->shape()};
  release(std::exchange(bodies_[BodyId{body->id()}], fresh));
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

Definitions::Revision Definitions::add(std::string message) {
  size_ += message.size();
  joined_.reset();
  messages_.emplace(++revision_, share(std::move(message)));
  return revision_;
}

std::uint32_t Definitions::use_shape(const std::shared_ptr<const pb::Body>& body) {
  if (const auto known = shapes_.find(&body->shape()); known != shapes_.end()) {
    ++known->second.users;
    return known->second.slot;
  }
  if (body->shape().ByteSizeLong() < kLargeShape) return 0;

  if (free_slots_.empty()) free_slots_.push_back(static_cast<std::uint32_t>(shapes_.size()) + 1);
  pb::SharedShape message;
  message.set_slot(free_slots_.back());
  free_slots_.pop_back();
  *message.mutable_shape() = body->shape();
  std::string bytes;
  append_server_message(bytes, pb::ServerMessage::kShapeFieldNumber, message);
  shapes_[&body->shape()] = {shape_in(body), add(std::move(bytes)), message.slot(), 1};
  return message.slot();
}

void Definitions::release(const Body& body) {
  erase(body.revision);
  const auto used = shapes_.find(body.shape);
  if (used == shapes_.end() || --used->second.users > 0) return;
  erase(used->second.revision);
  free_slots_.push_back(used->second.slot);
  shapes_.erase(used);
}

}  // namespace tickwire
