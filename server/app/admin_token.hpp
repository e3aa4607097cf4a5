#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace tickwire {

/// The token from TICKWIRE_ADMIN_TOKEN, or else a new one, which is kept in the port's token file
/// for as long as this lives. If that cannot be written there is no token, and the log says so.
class AdminToken {
 public:
  explicit AdminToken(std::uint16_t port);
  AdminToken(const AdminToken&) = delete;
  ~AdminToken();

  [[nodiscard]] const std::optional<std::string>& value() const { return value_; }

 private:
  std::optional<std::string> value_;
  std::filesystem::path file_;
};

}  // namespace tickwire
