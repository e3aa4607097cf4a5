#include "ops/logging.hpp"

#include <future>
#include <thread>
#include <utility>

#include <google/protobuf/stubs/logging.h>
#include <spdlog/async.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

namespace tickwire {
namespace {

constexpr std::size_t kQueuedLines = 1024;
constexpr std::chrono::seconds kFlushTimeout{1};

// Protobuf would write straight to standard error about each bad string that a client sends.
void log_protobuf(google::protobuf::LogLevel level, const char*, int, const std::string& text) {
  const bool fatal = level == google::protobuf::LOGLEVEL_FATAL;
  spdlog::log(fatal ? spdlog::level::err : spdlog::level::debug, "protobuf: {}", text);
}

}  // namespace

BackgroundLog::BackgroundLog(const std::string& level)
    : writer_(std::make_shared<spdlog::details::thread_pool>(kQueuedLines, 1)) {
  auto logger = std::make_shared<spdlog::async_logger>(
      "server", std::make_shared<spdlog::sinks::stderr_color_sink_mt>(), writer_,
      spdlog::async_overflow_policy::overrun_oldest);
  logger->set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %^%l%$ %v", spdlog::pattern_time_type::utc);
  logger->set_level(spdlog::level::from_str(level));
  spdlog::set_default_logger(std::move(logger));
  google::protobuf::SetLogHandler(log_protobuf);
}

BackgroundLog::~BackgroundLog() {
  const auto& sinks = spdlog::default_logger()->sinks();
  spdlog::set_default_logger(std::make_shared<spdlog::logger>("", sinks.begin(), sinks.end()));
  // Ending the writer waits for standard error, and a full pipe must not keep the process alive.
  std::packaged_task<void()> finish([writer = std::move(writer_)]() mutable { writer.reset(); });
  const auto finished = finish.get_future();
  std::thread(std::move(finish)).detach();
  finished.wait_for(kFlushTimeout);
}

}  // namespace tickwire
