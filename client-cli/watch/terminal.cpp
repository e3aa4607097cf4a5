#include "client-cli/watch/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <utility>

#include <fmt/core.h>

#include "client-cli/output.hpp"

namespace tickwire::cli {
namespace {

// The alternate screen, with no cursor and no wrapping.
constexpr const char* kEnter = "\x1b[?1049h\x1b[?25l\x1b[?7l";
constexpr const char* kLeave = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l";

}  // namespace

Terminal::Terminal() {
  print(kEnter);
  termios settings{};
  // A job in the background would be stopped for touching the keyboard.
  if (tcgetpgrp(STDIN_FILENO) != getpgrp() || tcgetattr(STDIN_FILENO, &settings) != 0) return;
  keyboard_ = settings;
  settings.c_lflag &= ~(ICANON | ECHO);
  settings.c_cc[VMIN] = 0;
  settings.c_cc[VTIME] = 0;
  settings.c_cc[VSUSP] = _POSIX_VDISABLE;  // It would leave the shell on our screen.
  settings.c_cc[VQUIT] = _POSIX_VDISABLE;
  tcsetattr(STDIN_FILENO, TCSANOW, &settings);
}

Terminal::~Terminal() {
  if (keyboard_) tcsetattr(STDIN_FILENO, TCSAFLUSH, &*keyboard_);
  std::fputs(kLeave, stdout);
  std::fflush(stdout);
}

Terminal::Size Terminal::size() {
  winsize window{};
  ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
  return window.ws_col > 0 && window.ws_row > 0 ? Size{window.ws_col, window.ws_row} : Size{80, 24};
}

std::string Terminal::typed() const {
  std::array<char, 64> keys{};
  const ssize_t count = keyboard_ ? ::read(STDIN_FILENO, keys.data(), keys.size()) : 0;
  return {keys.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
}

void Terminal::show(std::vector<std::string> lines) {
  if (const Size now = size(); std::exchange(shown_size_, now) != now) shown_.clear();
  std::string text;
  for (std::size_t row = 0; row < lines.size(); ++row) {
    if (row < shown_.size() && shown_[row] == lines[row]) continue;
    text += fmt::format("\x1b[{}H{}\x1b[0m", row + 1, lines[row]);
  }
  print(text);
  shown_ = std::move(lines);
}

}  // namespace tickwire::cli
