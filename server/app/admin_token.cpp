#include "app/admin_token.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <stdexcept>

#include <spdlog/spdlog.h>

#include "common/auth/admin_token.hpp"
#include "lobby/random_hex.hpp"
#include "net/os/descriptor.hpp"

namespace tickwire {
namespace {

constexpr std::size_t kTokenBytes = 16;

void write_private_file(const std::filesystem::path& path, const std::string& text) {
  if (path.empty()) throw std::runtime_error("neither HOME nor XDG_STATE_HOME is set");
  std::filesystem::create_directories(path.parent_path());
  // A file left behind could have looser permissions, or be a link.
  std::filesystem::remove(path);
  const Descriptor file(
      checked(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600), path.c_str()));
  checked(static_cast<int>(write(file.get(), text.data(), text.size())), path.c_str());
}

}  // namespace

AdminToken::AdminToken(std::uint16_t port) : value_(admin_token_from_environment()) {
  if (value_) return;
  try {
    const std::string token = random_hex(kTokenBytes);
    const std::filesystem::path path = admin_token_path(port);
    write_private_file(path, token + "\n");
    value_ = token;
    file_ = path;
    spdlog::info("the admin token is in {}", path.string());
  } catch (const std::runtime_error& error) {
    spdlog::warn(
        "running without admin, so commands are refused: set TICKWIRE_ADMIN_TOKEN to allow them "
        "(a token file could not be written: {})",
        error.what());
  }
}

AdminToken::~AdminToken() {
  std::error_code ignored;
  if (!file_.empty()) std::filesystem::remove(file_, ignored);
}

}  // namespace tickwire
