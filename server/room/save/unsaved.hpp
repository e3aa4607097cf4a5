#pragma once

#include <set>
#include <utility>
#include <vector>

namespace tickwire {

/// The keys of a map that have changed since it was last saved. Until the first save it keeps none,
/// so a room that is never saved pays nothing.
template <class Key>
class Unsaved {
 public:
  void note(const Key& key) {
    if (saved_) keys_.insert(key);
  }

  template <class Map>
  std::vector<Key> take(const Map& map) {
    std::vector<Key> keys(keys_.begin(), keys_.end());
    keys_.clear();
    if (std::exchange(saved_, true)) return keys;
    for (const auto& entry : map) keys.push_back(entry.first);
    return keys;
  }

 private:
  bool saved_ = false;
  std::set<Key> keys_;
};

}  // namespace tickwire
