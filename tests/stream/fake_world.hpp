#pragma once

#include <map>
#include <set>
#include <string>

#include "clock/tick_source.hpp"

namespace tickwire::test {

inline constexpr int kSecond = 60;  // It counts ticks.

using Bodies = std::map<BodyId, BodyState>;

/// Bodies that drift along x until they are put to sleep. Its commands are `spawn`, and a `join`
/// that changes nothing.
class FakeWorld : public TickSource {
 public:
  explicit FakeWorld(int bodies = 0);

  BodyId spawn(const std::string& name = "");
  void rename(BodyId id, const std::string& name);
  void remove(BodyId id);
  void sleep(BodyId id);
  void teleport(BodyId id);
  /// Events are `left_world`, with ids that count from 1.
  void emit(int events, std::size_t padding = 0);

  pb::Result apply(const pb::Command& command) override;
  std::shared_ptr<const Snapshot> step() override;

  [[nodiscard]] std::shared_ptr<const Snapshot> first() const override { return first_; }
  [[nodiscard]] Tick tick() const { return tick_; }
  [[nodiscard]] const Bodies& bodies() const { return bodies_; }
  [[nodiscard]] const std::map<BodyId, std::string>& names() const { return names_; }
  [[nodiscard]] std::uint32_t event_count() const { return event_count_; }

 private:
  std::shared_ptr<const Snapshot> capture();

  Tick tick_ = 0;
  Bodies bodies_;
  std::map<BodyId, std::string> names_;
  std::uint32_t last_id_ = 0;
  std::uint32_t last_player_ = 0;
  std::uint32_t event_count_ = 0;
  std::shared_ptr<const Snapshot> first_;

  // Since the last snapshot.
  BodyId last_captured_id_{};
  std::set<BodyId> defined_, changed_, removed_;
  std::vector<pb::Event> events_;
};

}  // namespace tickwire::test
