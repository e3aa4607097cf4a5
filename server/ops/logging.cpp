#include "ops/logging.hpp"

#include <unistd.h>

#include <future>
#include <thread>
#include <utility>

#include <google/protobuf/stubs/logging.h>
#include <spdlog/async.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>

namespace tickwire {
namespace {

constexpr std::size_t kQueuedLines = 1024;
constexpr std::chrono::seconds kFlushTimeout{1};

// It goes around stdio: a write stuck on a full pipe would hold a lock that exiting needs.
class StandardErrorSink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
  void sink_it_(const spdlog::details::log_msg& message) override {
    spdlog::memory_buf_t line;
    formatter_->format(message, line);
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, line.data(), line.size());
  }
  void flush_() override {}
};

// Protobuf would write straight to standard error about each bad string that a client sends.
void log_protobuf(google::protobuf::LogLevel level, const char*, int, const std::string& text) {
  const bool fatal = level == google::protobuf::LOGLEVEL_FATAL;
  spdlog::log(fatal ? spdlog::level::err : spdlog::level::debug, "protobuf: {}", text);
}

}  // namespace

BackgroundLog::BackgroundLog(const std::string& level)
    : previous_(spdlog::default_logger()),
      writer_(std::make_shared<spdlog::details::thread_pool>(kQueuedLines, 1)) {
  auto logger = std::make_shared<spdlog::async_logger>(
      "server", std::make_shared<StandardErrorSink>(), writer_,
      spdlog::async_overflow_policy::overrun_oldest);
  logger->set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l %v", spdlog::pattern_time_type::utc);
  logger->set_level(spdlog::level::from_str(level));
  spdlog::set_default_logger(std::move(logger));
  google::protobuf::SetLogHandler(log_protobuf);
}

BackgroundLog::~BackgroundLog() {
  spdlog::set_default_logger(previous_);
  // Ending the writer waits for standard error, and a full pipe must not keep the process alive.
  std::packaged_task<void()> finish([writer = std::move(writer_)]() mutable { writer.reset(); });
  const auto finished = finish.get_future();
  std::thread(std::move(finish)).detach();
  finished.wait_for(kFlushTimeout);
}

}  // namespace tickwire
