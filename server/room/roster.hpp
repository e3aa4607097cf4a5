#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>
#include <boost/unordered/unordered_flat_map.hpp>

#include "proto/scene.pb.h"
#include "room/commands/transaction.hpp"
#include "room/save/unsaved.hpp"
#include "scene/fields.hpp"

namespace tickwire {

template <class Id>
std::uint32_t number_of(Id id) {
  return static_cast<std::uint32_t>(id);
}

/// The bodies or the joints of a room, by id and by name. It counts ids as the world does, so that
/// a batch can name what it has yet to make. An Entry points to a `definition` that has a name.
template <class Id, class Entry>
class Roster {
 public:
  /// `noun` is what errors call an entry.
  explicit Roster(std::string_view noun) : noun_(noun) {}

  [[nodiscard]] Id next_id() const { return Id{next_id_}; }
  [[nodiscard]] const std::map<Id, Entry>& entries() const { return entries_; }
  [[nodiscard]] bool contains(Id id) const { return entries_.contains(id); }
  [[nodiscard]] const Entry& at(Id id) const { return entries_.at(id); }

  [[nodiscard]] std::optional<Id> look_up(const pb::Ref& ref) const {
    if (const auto named = ids_.find(ref.name()); named != ids_.end()) return named->second;
    if (ref.name().empty() && contains(Id{ref.id()})) return Id{ref.id()};
    return std::nullopt;
  }

  /// By the `id` or the `name` of any message. Throws InputError.
  template <class Message>
  [[nodiscard]] Id find(const Message& message) const {
    const Id id{message.id()};
    const std::string& name = message.name();
    if (name.empty()) {
      if (contains(id)) return id;
      if (message.id() == 0) throw InputError(fmt::format(R"(needs a {}'s "id" or "name")", noun_));
      throw InputError("id", fmt::format("{} {} {}", noun_, message.id(),
                                         id < next_id() ? "has been removed" : "does not exist"));
    }
    const auto named = ids_.find(name);
    if (named == ids_.end()) {
      throw InputError("name", fmt::format("no {} is called {}", noun_, quote(name)));
    }
    if (message.id() != 0 && id != named->second) {
      throw InputError("id", fmt::format("{} is {} {}, not {}", quote(name), noun_,
                                         number_of(named->second), message.id()));
    }
    return named->second;
  }

  /// Also of an entry that went lately, since events about it are still to come.
  void describe(Id id, pb::Ref& ref) const {
    ref.set_id(number_of(id));
    const auto complete = [&](const auto& definition) {
      ref.set_name(definition.name());
      if constexpr (requires { definition.player(); }) ref.set_player(definition.player());
    };
    if (const auto entry = entries_.find(id); entry != entries_.end()) {
      complete(*entry->second.definition);
    } else if (const auto gone = departed_.find(id); gone != departed_.end()) {
      complete(*gone->second.definition);
    }
  }

  /// Refuses a message that cannot become a new entry.
  template <class Message>
  void check_new(const Message& message) const {
    if (message.id() != 0) throw InputError("id", "is given by the server; use a name");
    check_count("name", message.name().size(), 0, limits::kNameBytes, "bytes");
    if (const auto named = ids_.find(message.name()); named != ids_.end()) {
      throw InputError("name", fmt::format("{} is already the name of {} {}", quote(message.name()),
                                           noun_, number_of(named->second)));
    }
    if (entries_.size() >= limits::kBodies) {
      throw InputError(fmt::format("no {} can be added to {} others", noun_, limits::kBodies));
    }
    if (next_id_ == std::numeric_limits<std::uint32_t>::max()) {
      throw InputError(fmt::format("every {} id has been used", noun_));
    }
  }

  void skip_to(Id next) { next_id_ = number_of(next); }

  /// Under `next_id`.
  void add(Entry entry, Transaction& transaction) {
    const Id id{next_id_++};
    insert(id, std::move(entry));
    transaction.on_abort([this, id] {
      extract(id);
      --next_id_;
    });
  }

  /// The name must stay the same.
  void replace(Id id, Entry entry, Transaction& transaction) {
    unsaved_.note(id);
    transaction.on_abort([this, id, old = std::exchange(entries_.at(id), std::move(entry))] {
      entries_.at(id) = old;
    });
  }

  void remove(Id id, Transaction& transaction) {
    Entry old = extract(id);
    departed_[id] = {.definition = old.definition};
    transaction.on_abort([this, id, old = std::move(old)] { insert(id, old); });
  }

  /// A body that leaves the world during one step ends its contacts in the next at the latest.
  void end_tick() {
    std::erase_if(departed_, [](const auto& gone) { return gone.second.saw_a_tick; });
    for (auto& [id, gone] : departed_) gone.saw_a_tick = true;
  }

  /// The definitions that have changed since the last call, with null for those that have gone.
  auto take_unsaved() {
    std::vector<std::pair<Id, decltype(Entry::definition)>> changes;
    for (const Id id : unsaved_.take(entries_)) {
      changes.emplace_back(id, contains(id) ? at(id).definition : nullptr);
    }
    return changes;
  }

 private:
  struct Departed {
    decltype(Entry::definition) definition;
    bool saw_a_tick = false;
  };

  void insert(Id id, Entry entry) {
    unsaved_.note(id);
    if (const std::string& name = entry.definition->name(); !name.empty()) ids_.emplace(name, id);
    entries_.emplace_hint(entries_.end(), id, std::move(entry));
  }

  Entry extract(Id id) {
    unsaved_.note(id);
    Entry entry = std::move(entries_.extract(id).mapped());
    ids_.erase(entry.definition->name());
    return entry;
  }

  std::string_view noun_;
  std::uint32_t next_id_ = 1;
  std::map<Id, Entry> entries_;
  boost::unordered_flat_map<std::string, Id> ids_;
  std::map<Id, Departed> departed_;
  Unsaved<Id> unsaved_;
};

}  // namespace tickwire
