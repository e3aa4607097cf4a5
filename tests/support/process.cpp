#include "tests/support/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <sstream>
#include <stdexcept>
#include <system_error>
#include <thread>

namespace tickwire::test {
namespace {

using namespace std::chrono_literals;

constexpr auto kPatience = 120s;
constexpr auto kPollInterval = 5ms;
constexpr int kCannotExecute = 127;  // As shells report it.
constexpr int kKilledBySignal = 128;

std::vector<std::string> child_environment(const Environment& added) {
  std::vector<std::string> entries;
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    const std::string entry = *inherited;
    if (!entry.starts_with("TICKWIRE_") && !added.contains(entry.substr(0, entry.find('=')))) {
      entries.push_back(entry);
    }
  }
  for (const auto& [name, value] : added) entries.emplace_back(name).append("=").append(value);
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& string : strings) pointers.push_back(string.data());
  pointers.push_back(nullptr);
  return pointers;
}

void redirect(int stream, const char* file, int flags) {
  dup2(open(file, flags | O_CLOEXEC), stream);
}

}  // namespace

std::string source_path(const std::string& relative) { return TICKWIRE_SOURCE_DIR "/" + relative; }
std::string build_path(const std::string& relative) { return TICKWIRE_BINARY_DIR "/" + relative; }
std::string program(const std::string& name) { return build_path("bin/" + name); }

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(kPollInterval);
  }
  return true;
}

Process::Process(const Arguments& command, const Environment& environment) {
  // The child may not allocate, since another thread could hold the allocator's lock at the fork.
  Arguments arguments = command;
  std::vector<std::string> variables = child_environment(environment);
  const std::vector<char*> argv = pointers_to(arguments);
  const std::vector<char*> envp = pointers_to(variables);
  const std::string out_file = output_.write("out", "");
  const std::string err_file = output_.write("err", "");

  pid_ = fork();
  if (pid_ < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (pid_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
  redirect(STDOUT_FILENO, out_file.c_str(), O_WRONLY);
  redirect(STDERR_FILENO, err_file.c_str(), O_WRONLY);
  execvpe(argv[0], argv.data(), envp.data());
  _exit(kCannotExecute);
}

Process::~Process() {
  if (!running()) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

std::string Process::out() const { return read_text(output_.path() / "out"); }
std::string Process::err() const { return read_text(output_.path() / "err"); }

bool Process::prints(std::string_view text) {
  const auto printed = [&] { return (out() + err()).find(text) != std::string::npos; };
  return eventually([&] { return !running() || printed(); }) && printed();
}

bool Process::running() {
  int status = 0;
  if (!exit_code_ && waitpid(pid_, &status, WNOHANG) == pid_) {
    exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : kKilledBySignal + WTERMSIG(status);
  }
  return !exit_code_;
}

void Process::signal(int number) {
  if (running()) kill(pid_, number);
}

Outcome Process::wait() {
  if (!eventually([&] { return !running(); })) {
    throw std::runtime_error("the process did not end; it wrote: " + err());
  }
  return {.exit_code = *exit_code_, .out = out(), .err = err()};
}

Outcome run(const Arguments& command, const Environment& environment) {
  return Process(command, environment).wait();
}

std::vector<std::string> lines(const std::string& text) {
  std::vector<std::string> result;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) result.push_back(line);
  return result;
}

}  // namespace tickwire::test
