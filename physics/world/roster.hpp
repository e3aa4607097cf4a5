#pragma once

#include <vector>

namespace tickwire::physics {

inline constexpr int kUnlisted = -1;

/// A set with constant-time changes and an order that owes nothing to addresses.
/// Each member keeps its own place in the field `Place`.
template <typename T, int T::*Place>
class Roster {
 public:
  void add(T& member) {
    if (member.*Place != kUnlisted) return;
    member.*Place = size();
    members_.push_back(&member);
  }

  void remove(T& member) {
    if (member.*Place == kUnlisted) return;
    members_.back()->*Place = member.*Place;
    members_[member.*Place] = members_.back();
    members_.pop_back();
    member.*Place = kUnlisted;
  }

  /// Keeps the order of those that stay.
  template <typename Predicate>
  void remove_if(const Predicate& leaves) {
    int kept = 0;
    for (T* member : members_) {
      member->*Place = leaves(*member) ? kUnlisted : kept;
      if (member->*Place != kUnlisted) members_[kept++] = member;
    }
    members_.resize(kept);
  }

  void clear() {
    remove_if([](const T&) { return true; });
  }

  [[nodiscard]] int size() const { return static_cast<int>(members_.size()); }
  [[nodiscard]] T& operator[](int place) const { return *members_[place]; }
  [[nodiscard]] auto begin() const { return members_.begin(); }
  [[nodiscard]] auto end() const { return members_.end(); }

 private:
  std::vector<T*> members_;
};

}  // namespace tickwire::physics
