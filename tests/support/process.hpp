#pragma once

#include <sys/types.h>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/temp_dir.hpp"

namespace tickwire::test {

using Arguments = std::vector<std::string>;
using Environment = std::map<std::string, std::string>;

/// The full path of a file in the source tree, in the build tree, and in its bin/.
std::string source_path(const std::string& relative);
std::string build_path(const std::string& relative);
std::string program(const std::string& name);

/// Polls until the condition holds. False if it never does, within a limit that no machine needs.
[[nodiscard]] bool eventually(const std::function<bool()>& condition);

struct Outcome {
  int exit_code = 0;  // 128 plus the signal's number, if one killed it.
  std::string out;
  std::string err;
};

/// A child process with its output captured. It is killed with this object, or with the test.
/// It inherits the environment, less every TICKWIRE_ variable.
class Process {
 public:
  explicit Process(const Arguments& command, const Environment& environment = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] pid_t pid() const { return pid_; }
  /// What it has written so far.
  [[nodiscard]] std::string out() const;
  [[nodiscard]] std::string err() const;
  /// Waits for the text to appear on either stream. False if the process ends first.
  [[nodiscard]] bool prints(std::string_view text);

  [[nodiscard]] bool running();
  void signal(int number);
  /// Throws if it does not end.
  Outcome wait();

 private:
  TempDir output_;
  pid_t pid_ = 0;
  std::optional<int> exit_code_;
};

Outcome run(const Arguments& command, const Environment& environment = {});

std::vector<std::string> lines(const std::string& text);

}  // namespace tickwire::test
