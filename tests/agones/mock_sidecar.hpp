#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "agones/sidecar.hpp"

namespace tickwire::test {

/// Agones' sidecar, as proto/sdk/sdk.proto and proto/sdk/beta/beta.proto of release 1.56 define it,
/// with the allocator and the controller behind it. Any thread may use it. A request that is not in
/// the definition fails the test, also where the real one would drop an unknown field.
class MockSidecar {
 public:
  struct Reply {
    unsigned status;
    std::string body;
  };
  struct Counter {
    std::int64_t count = 0;
    std::int64_t capacity = 3;
  };

  explicit MockSidecar(std::optional<Counter> rooms) : rooms_(rooms) {}

  Reply answer(const agones::Request& request);
  /// With no socket in between.
  agones::Sidecar direct();
  /// Serves it on a loopback port for as long as the result is kept.
  [[nodiscard]] std::shared_ptr<void> listen(std::uint16_t port);

  /// As a GameServerAllocation that takes one room does. False if none is available.
  bool allocate();
  /// As a fleet's allocationOverflow does.
  void retire();

  [[nodiscard]] std::string state();
  [[nodiscard]] std::int64_t count();
  [[nodiscard]] std::int64_t capacity();
  [[nodiscard]] int calls(const std::string& path);

 private:
  Reply change_state(const std::string& path);
  Reply update_counter(Counter& counter, const std::string& body);
  [[nodiscard]] std::string game_server() const;

  std::mutex mutex_;
  std::optional<Counter> rooms_;
  std::string state_ = "Scheduled";
  std::string accepting_ = "yes";
  int allocations_ = 0;
  std::map<std::string, int> calls_;
};

}  // namespace tickwire::test
