#pragma once

#include <string>
#include <vector>

#include "client-cli/watch/picture.hpp"
#include "client-cli/watch/terminal.hpp"

namespace tickwire::cli {

/// The picture on the terminal, between bars of text, with the keys that turn and zoom it.
class Window {
 public:
  Window();

  /// Call it after every `advance` of the world.
  void show(const client::Replica& world, const std::vector<std::string>& headings,
            const std::string& help);
  /// Obeys the keys that are for the camera, and returns the others in lower case.
  std::string read_keys();

  [[nodiscard]] Picture& picture() { return picture_; }

 private:
  Picture picture_;
  Terminal terminal_;
};

}  // namespace tickwire::cli
