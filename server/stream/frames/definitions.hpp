#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <unordered_map>
#include <vector>

#include "common/body_state.hpp"
#include "stream/frames/messages.hpp"
#include "stream/interest/box.hpp"

namespace tickwire {

/// The current definition of each body, as framed messages. A large shape has a message of its
/// own, before those of the bodies that share it.
class Definitions {
 public:
  /// Messages are numbered as they are made, so one number says which of them a client has.
  using Revision = std::uint64_t;

  /// A large shape, which is sent once for all the bodies that have it.
  struct Slot {
    std::uint32_t number = 0;
    Revision revision = 0;
    SharedBytes message;
    std::shared_ptr<const pb::Shape> shape;  // While it is held, no other shape gets its address.
    Box box;
  };

  struct Body {
    Revision revision = 0;
    SharedBytes message;
    std::shared_ptr<const Slot> slot;  // It is null if the message holds the shape.
  };

  void define(const std::shared_ptr<const pb::Body>& body);
  void remove(BodyId id);

  [[nodiscard]] const Body& of(BodyId id) const { return bodies_.at(id); }
  /// Returns the bytes of all the messages.
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] Revision revision() const { return revision_; }
  /// Returns the messages that are newer than this revision, each with its own.
  [[nodiscard]] Range<std::map<Revision, SharedBytes>::const_iterator> after(
      Revision revision) const {
    return {messages_.upper_bound(revision), messages_.end()};
  }
  /// Returns all the messages as one, which spares each newcomer a pass over every body. That is
  /// null if it would be too much for a stalled client to hold on to.
  [[nodiscard]] const SharedBytes& joined() const;

 private:
  struct Shape {
    std::shared_ptr<const Slot> slot;
    std::size_t users = 0;
  };

  /// The message gets the next revision.
  SharedBytes add(std::string message);
  void erase(Revision revision);
  /// Returns the slot of the body's shape, or null for one that is too small to be worth it.
  std::shared_ptr<const Slot> use_shape(const std::shared_ptr<const pb::Body>& body);
  void release(const Body& body);

  Revision revision_ = 0;
  std::map<Revision, SharedBytes> messages_;
  std::size_t size_ = 0;
  mutable SharedBytes joined_;  // It is made when somebody first needs it.
  std::unordered_map<BodyId, Body> bodies_;
  std::unordered_map<const pb::Shape*, Shape> shapes_;
  std::vector<std::uint32_t> free_slots_;  // Reusing them bounds what a client must keep.
};

}  // namespace tickwire
