#pragma once

#include <span>
#include <vector>

namespace tickwire::physics {

/// Collects the items that pass a test, with no branch on it: for tests that go either way at
/// random.
template <typename Item>
class FilteredList {
 public:
  void clear() { count_ = 0; }
  void add_if(bool passes, const Item& item) {
    if (count_ == slots_.size()) slots_.resize(2 * count_ + 1);
    slots_[count_] = item;
    count_ += static_cast<std::size_t>(passes);
  }
  [[nodiscard]] std::span<const Item> items() const { return std::span(slots_).first(count_); }

 private:
  std::vector<Item> slots_;
  std::size_t count_ = 0;
};

}  // namespace tickwire::physics
