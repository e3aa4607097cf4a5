#pragma once

#include <optional>

namespace tickwire {

/// Tells a queue from distance, by the time that frames take to be delivered. Times are in seconds.
///
/// The least delay over a sliding window is the link's distance. A longer route raises the delay
/// once or twice, for one direction and then the other. Only a queue raises it a third time, and
/// how fast it does so gives the delivery rate.
class QueueDetector {
 public:
  /// The delays of a short time. The least of them is free of jitter and of stalls that are over.
  struct Round {
    double start = 0;
    double least = 0;
    double most = 0;
  };

  struct Verdict {
    bool calm = false;  // The delay is no more than the distance.
    // If it is set there is a queue, and this share of what is sent passes.
    std::optional<double> delivery_rate;
  };

  QueueDetector();

  void add(double delay, double now);
  /// Gives a verdict if a round has ended. Frames are `interval` apart. If it is `wary`, two rises
  /// are enough for a queue.
  std::optional<Verdict> review(double now, double interval, bool wary);
  /// Forgets the delays since the last calm round, which were those of another rate.
  void restart();
  /// Whether one more rise would show a queue.
  [[nodiscard]] bool suspects() const { return suspects_ && risen_; }

 private:
  [[nodiscard]] double tolerance() const;
  Verdict judge(const Round& round, bool wary);

  std::optional<Round> round_;
  Round last_;
  double last_change_ = 0;  // The least delay rose by so much in the last round.
  double jitter_;
  double distance_;
  std::optional<Round> risen_;  // This round raised the delay to its present level.
  bool suspects_ = false;
};

}  // namespace tickwire
