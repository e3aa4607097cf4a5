#include "client-cli/load/report.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>

namespace tickwire::cli {
namespace {

constexpr std::string_view kHead = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Tickwire load test</title>
<style>
  :root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
  body { max-width: 64em; margin: 2em auto; padding: 0 1em }
  code { overflow-wrap: anywhere }
  tr:first-child { font-size: 1.4em; font-weight: bold }
  th { text-align: left; padding-right: 2em }
  main { display: grid; gap: 1em 2em; grid-template-columns: repeat(auto-fit, minmax(22em, 1fr)) }
  h2 { font-size: 1em; margin: 1.5em 0 0 }
  h2 span { margin-left: .8em }
  svg text { font-size: 11px; fill: currentColor }
  svg line { stroke: #8884 }
  svg path { fill: none; stroke-width: 2; stroke-linejoin: round; stroke-linecap: round }
</style>
<h1>Tickwire load test</h1>
)";

constexpr std::array kColours{"#2b7de9", "#e08a00", "#d6455d"};
constexpr double kWidth = 430;
constexpr double kHeight = 160;

/// A stretch of the timeline, cut to the run.
struct Sample {
  const Stretch& stretch;
  double end_s;  // Since the run began.
  double seconds;
};

struct Series {
  std::string_view name;
  std::function<std::optional<double>(const Sample&)> value;  // None breaks the line.
};

double in_seconds(Microseconds time) { return std::chrono::duration<double>(time).count(); }

/// Without a scrap at either end, whose rates would be noise.
std::vector<Sample> samples_of(const LoadResults& results) {
  std::vector<Sample> samples;
  for (const auto& [start, stretch] : results.timeline) {
    const Microseconds end = std::min(start + results.stretch_length, results.end);
    const Microseconds length = end - std::max(start, results.start);
    if (length * 2 < results.stretch_length) continue;
    samples.push_back({stretch, in_seconds(end - results.start), in_seconds(length)});
  }
  return samples;
}

std::vector<Series> percentiles(Measure measure) {
  const auto at = [measure](double share) {
    return [=](const Sample& sample) {
      const Histogram& durations = sample.stretch.durations[measure];
      return durations.count() > 0 ? std::optional(durations.quantile_ms(share)) : std::nullopt;
    };
  };
  return {{"p50", at(0.5)}, {"p99", at(0.99)}, {"max", at(1)}};
}

std::optional<double> snapshot_rate(const Sample& sample) {
  const double time = in_seconds(sample.stretch.client_time);
  if (time <= 0) return std::nullopt;
  return static_cast<double>(sample.stretch.snapshots) / time;
}

double clients(const Sample& sample) {
  return in_seconds(sample.stretch.client_time) / sample.seconds;
}

double megabyte_rate(const Sample& sample) {
  return static_cast<double>(sample.stretch.bytes) / sample.seconds / 1e6;
}

/// Runs from zero to a round number, in round steps.
struct Axis {
  explicit Axis(double largest) {
    const double rough = std::max(largest, 1e-3) / 5;
    step = std::pow(10, std::floor(std::log10(rough)));
    step *= rough > 5 * step ? 10 : rough > 2 * step ? 5 : 2;
    steps = std::max(1, static_cast<int>(std::ceil(largest / step)));
  }

  [[nodiscard]] double share(double value) const { return value / (step * steps); }

  double step;
  int steps;
};

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    safe += letter == '&' ? "&amp;" : letter == '<' ? "&lt;" : std::string(1, letter);
  }
  return safe;
}

std::string grid(const Axis& across, const Axis& up) {
  std::string svg;
  for (int i = 0; i <= up.steps; ++i) {
    svg += fmt::format(R"(<line x2="{0}" y1="{1:.1f}" y2="{1:.1f}"/>)"
                       R"(<text x="-6" y="{1:.1f}" dy="4" text-anchor="end">{2:g}</text>)",
                       kWidth, kHeight - kHeight * i / up.steps, i * up.step);
  }
  for (int i = 0; i <= across.steps; ++i) {
    svg += fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{:g} s</text>)",
                       kWidth * i / across.steps, kHeight + 18, i * across.step);
  }
  return svg;
}

std::string plot(const std::vector<Sample>& samples, std::string_view title,
                 const std::vector<Series>& all) {
  std::optional<double> largest;
  for (const Sample& sample : samples) {
    for (const Series& series : all) largest = std::max(largest, series.value(sample));
  }
  if (!largest) return fmt::format("<section><h2>{}</h2>Not measured.</section>\n", title);
  const Axis across(samples.back().end_s);
  const Axis up(*largest);

  std::string legend;
  std::string lines;
  for (auto colour = kColours.begin(); const Series& series : all) {
    legend += fmt::format(R"(<span style="color:{}">{}</span>)", *colour, series.name);
    lines += fmt::format(R"(<path stroke="{}" d=")", *colour++);
    for (bool goes_on = false; const Sample& sample : samples) {
      const std::optional<double> value = series.value(sample);
      const char command = std::exchange(goes_on, value.has_value()) ? 'L' : 'M';
      if (!value) continue;
      // A step of no length makes a lone point show.
      lines += fmt::format("{}{:.1f},{:.1f}h0", command, kWidth * across.share(sample.end_s),
                           kHeight - kHeight * up.share(*value));
    }
    lines += R"("/>)";
  }
  return fmt::format(R"(<section><h2>{0}{1}</h2>)"
                     R"(<svg role="img" aria-label="{0}" viewBox="-46 -12 {2} {3}">{4}{5}</svg>)"
                     "</section>\n",
                     title, legend, kWidth + 70, kHeight + 36, grid(across, up), lines);
}

}  // namespace

std::string html_report(const Findings& findings, std::string_view command) {
  std::string page = fmt::format("{}<p><code>{}</code>\n<table>\n", kHead, escaped(command));
  for (const auto& [label, value] : summary_rows(findings)) {
    page += fmt::format("<tr><th>{}<td>{}\n", escaped(label), escaped(value));
  }
  page += "</table>\n<main>\n";
  const std::vector<Sample> samples = samples_of(findings.results);
  page += plot(samples, "Snapshots a second a client", {{"", snapshot_rate}});
  page += plot(samples, "Clients reading", {{"", clients}});
  page += plot(samples, "Gap between snapshots, ms", percentiles(kGap));
  page += plot(samples, "Snapshot age, ms", percentiles(kAge));
  page += plot(samples, "Input to snapshot, ms", percentiles(kInput));
  page += plot(samples, "Server step, ms", percentiles(kServerStep));
  page += plot(samples, "Received by all, MB/s", {{"", megabyte_rate}});
  page += plot(samples, "Generator lag, ms", percentiles(kGeneratorLag));
  return page + "</main>\n</html>\n";
}

}  // namespace tickwire::cli
