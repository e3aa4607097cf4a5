#include "ops/logging.hpp"

#include <unistd.h>

#include <array>
#include <future>
#include <mutex>
#include <thread>
#include <utility>

#include <google/protobuf/stubs/logging.h>
#include <spdlog/async.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>
#include <nlohmann/json.hpp>

namespace tickwire {
namespace {

constexpr std::size_t kQueuedLines = 1024;
constexpr std::chrono::seconds kFlushTimeout{1};

constexpr std::chrono::seconds kWindow{5};
constexpr int kChatterInWindow = 5000;  // More than one room's script may print.
constexpr int kTroubleInWindow = 500;

constexpr const char* kTextPattern = "%Y-%m-%dT%H:%M:%S.%eZ %l %v";
constexpr const char* kJsonPattern =
    R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":%j})";

class JsonMessage final : public spdlog::custom_flag_formatter {
  void format(const spdlog::details::log_msg& message, const std::tm& /*time*/,
              spdlog::memory_buf_t& line) override {
    const nlohmann::json text = std::string(message.payload.begin(), message.payload.end());
    line.append(text.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  }
  [[nodiscard]] std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<JsonMessage>();
  }
};

/// Each level has its own allowance, so that a flood of one hides no other.
class LimitingSink final : public spdlog::sinks::base_sink<std::mutex> {
 public:
  explicit LimitingSink(std::shared_ptr<spdlog::logger> next) : next_(std::move(next)) {}

 private:
  void sink_it_(const spdlog::details::log_msg& message) override {
    if (const auto now = std::chrono::steady_clock::now(); now >= window_end_) {
      window_end_ = now + kWindow;
      lines_ = {};
    }
    const int most = message.level < spdlog::level::warn ? kChatterInWindow : kTroubleInWindow;
    int& lines = lines_.at(message.level);
    if (lines > most) return;
    if (++lines <= most) return next_->log(message.level, message.payload);
    next_->warn("over {} {} lines in {} s; leaving out the rest", most,
                spdlog::level::to_string_view(message.level), kWindow.count());
  }
  void flush_() override {}

  std::shared_ptr<spdlog::logger> next_;
  std::chrono::steady_clock::time_point window_end_;
  std::array<int, spdlog::level::n_levels> lines_{};
};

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

BackgroundLog::BackgroundLog(const std::string& level, const std::string& format)
    : previous_(spdlog::default_logger()),
      writer_(std::make_shared<spdlog::details::thread_pool>(kQueuedLines, 1)),
      queue_(std::make_shared<spdlog::async_logger>(
          "server", std::make_shared<StandardErrorSink>(), writer_,
          spdlog::async_overflow_policy::overrun_oldest)) {
  auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
  formatter->add_flag<JsonMessage>('j').set_pattern(format == "json" ? kJsonPattern : kTextPattern);
  queue_->set_formatter(std::move(formatter));
  queue_->set_level(spdlog::level::trace);
  auto logger = std::make_shared<spdlog::logger>("server", std::make_shared<LimitingSink>(queue_));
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
