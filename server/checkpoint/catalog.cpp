#include "checkpoint/catalog.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {

void Catalog::put(const std::string& room, Entry entry) {
  const std::lock_guard lock(mutex_);
  remove(room);
  entry.bytes = std::max(entry.bytes, kLeastBytes);
  ++totals_.rooms;
  totals_.bytes += entry.bytes;
  if (entry.unwritten) {
    ++totals_.unwritten;
    ++totals_.failed_writes;
  }
  entries_.emplace(room, std::move(entry));
}

void Catalog::erase(const std::string& room) {
  const std::lock_guard lock(mutex_);
  remove(room);
}

void Catalog::remove(const std::string& room) {
  const auto node = entries_.extract(room);
  if (!node) return;
  --totals_.rooms;
  totals_.bytes -= node.mapped().bytes;
  if (node.mapped().unwritten) --totals_.unwritten;
}

std::optional<Catalog::Entry> Catalog::find(const std::string& room) const {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(room);
  return found == entries_.end() ? std::nullopt : std::optional(found->second);
}

std::map<std::string, Catalog::Entry> Catalog::open_rooms() const {
  const std::lock_guard lock(mutex_);
  std::map<std::string, Entry> rooms;
  for (const auto& [room, entry] : entries_) {
    if (!entry.closed) rooms.emplace(room, entry);
  }
  return rooms;
}

std::vector<std::string> Catalog::closed_before(TimePoint time) const {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> rooms;
  for (const auto& [room, entry] : entries_) {
    if (entry.closed && entry.saved_at < time) rooms.push_back(room);
  }
  return rooms;
}

Catalog::Totals Catalog::totals() const {
  const std::lock_guard lock(mutex_);
  return totals_;
}

}  // namespace tickwire
