#include "client-cli/load/report.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "client-cli/load/summary.hpp"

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
  th { text-align: left; padding-right: 2em }
  main { display: grid; gap: 1em 2em; grid-template-columns: repeat(auto-fit, minmax(22em, 1fr)) }
  h2 { font-size: 1em; margin: 1.5em 0 0 }
  h2 span { margin-left: .8em }
  svg text { font-size: 11px; fill: currentColor }
  svg line { stroke: #8884 }
  svg polyline { fill: none; stroke-width: 2; stroke-linejoin: round; stroke-linecap: round }
</style>
<h1>Tickwire load test</h1>
)";

constexpr std::array kColours{"#2b7de9", "#e08a00", "#d6455d"};
constexpr double kWidth = 430;
constexpr double kHeight = 160;

struct Series {
  std::string_view name;
  double Sample::*value;
};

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

std::string plot(const LoadResults& results, std::string_view title,
                 const std::vector<Series>& all) {
  double largest = 0;
  for (const Sample& sample : results.timeline) {
    for (const Series& series : all) largest = std::max(largest, sample.*series.value);
  }
  const Axis across(results.timeline.empty() ? 0 : results.timeline.back().end_s);
  const Axis up(largest);

  std::string legend;
  std::string lines;
  for (auto colour = kColours.begin(); const Series& series : all) {
    legend += fmt::format(R"(<span style="color:{}">{}</span>)", *colour, series.name);
    lines += fmt::format(R"(<polyline stroke="{}" points=")", *colour++);
    for (const Sample& sample : results.timeline) {
      lines += fmt::format("{:.1f},{:.1f} ", kWidth * across.share(sample.end_s),
                           kHeight - kHeight * up.share(sample.*series.value));
    }
    lines += R"("/>)";
  }
  return fmt::format(R"(<section><h2>{0}{1}</h2>)"
                     R"(<svg role="img" aria-label="{0}" viewBox="-46 -12 {2} {3}">{4}{5}</svg>)"
                     "</section>\n",
                     title, legend, kWidth + 70, kHeight + 36, grid(across, up), lines);
}

}  // namespace

std::string html_report(const LoadResults& results) {
  std::string page = std::string(kHead) + "<table>\n";
  for (const auto& [label, value] : summary_rows(results)) {
    page += fmt::format("<tr><th>{}<td>{}\n", escaped(label), escaped(value));
  }
  page += "</table>\n<main>\n";
  page += plot(results, "Snapshots a second a client", {{"", &Sample::snapshots_per_second}});
  page += plot(
      results, "Gap between snapshots, ms",
      {{"p50", &Sample::gap_p50_ms}, {"p99", &Sample::gap_p99_ms}, {"max", &Sample::gap_max_ms}});
  page += plot(results, "Clients connected", {{"", &Sample::connected}});
  page += plot(results, "Received by all, MB/s", {{"", &Sample::megabytes_per_second}});
  return page + "</main>\n</html>\n";
}

}  // namespace tickwire::cli
