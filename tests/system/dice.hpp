#pragma once

#include <initializer_list>
#include <iterator>
#include <random>

namespace tickwire::test {

/// All the chance in a run.
class Dice {
 public:
  explicit Dice(unsigned seed) : random_(seed) {}

  double between(double low, double high) {
    return std::uniform_real_distribution(low, high)(random_);
  }
  int below(int end) { return std::uniform_int_distribution(0, end - 1)(random_); }
  bool one_in(int times) { return below(times) == 0; }

  template <class Choice>
  Choice any_of(std::initializer_list<Choice> choices) {
    return choices.begin()[below(static_cast<int>(choices.size()))];
  }

 private:
  std::mt19937 random_;
};

}  // namespace tickwire::test
