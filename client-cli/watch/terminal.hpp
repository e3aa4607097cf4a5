#pragma once

#include <termios.h>

#include <optional>
#include <string>
#include <vector>

namespace tickwire::cli {

/// Takes over the terminal, and gives it back as it was.
class Terminal {
 public:
  struct Size {
    int columns;
    int rows;

    bool operator==(const Size&) const = default;
  };

  Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal();

  [[nodiscard]] static Size size();
  /// What was typed since the last call. It never waits.
  [[nodiscard]] std::string typed() const;
  /// Sends only the lines that changed.
  void show(std::vector<std::string> lines);

 private:
  std::optional<termios> keyboard_;  // As it was, if it is ours to read.
  std::vector<std::string> shown_;
  Size shown_size_{};
};

}  // namespace tickwire::cli
