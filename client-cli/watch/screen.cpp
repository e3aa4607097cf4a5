#include "client-cli/watch/screen.hpp"

#include <cmath>
#include <utility>

namespace tickwire::cli {
namespace {

struct Cell {
  const char* glyph;
  Colour ink;  // Zero if the glyph has none.
  Colour paper;
};

Cell cell_at(const Layer& scenery, const Layer& bodies, int x, int y) {
  const Colour top = bodies.at(x, y);
  const Colour bottom = bodies.at(x, y + 1);
  const Colour behind = scenery.at(x, top != 0 ? y + 1 : y);
  const Colour paper = behind != 0 ? behind : kSky;
  if (top == 0) return {bottom == 0 ? " " : "▄", bottom, paper};
  return {top == bottom ? "█" : "▀", top, bottom == 0 ? paper : bottom};
}

/// Twice the signed area of the triangle, as seen on the screen.
float area(glm::vec2 a, glm::vec2 b, glm::vec2 c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

}  // namespace

Layer::Layer(glm::ivec2 size) : size_(size), pixels_(static_cast<std::size_t>(size.x) * size.y) {}

void Layer::draw(Vec3 point, Colour colour) {
  const glm::vec2 end(size_);
  const bool inside = point.x >= 0 && point.y >= 0 && point.x < end.x && point.y < end.y;
  if (!inside) return;
  Pixel& pixel = pixels_[static_cast<int>(point.y) * size_.x + static_cast<int>(point.x)];
  if (point.z > pixel.nearness) pixel = {point.z, colour};
}

void Layer::draw(const Triangle& triangle, Colour colour) {
  const auto& [a, b, c] = triangle;
  const float whole = area(a, b, c);
  if (!std::isnormal(whole)) return;
  const auto pixel_edge = [&](glm::vec2 point) {
    return glm::ivec2(glm::clamp(point + 0.5F, glm::vec2(0), glm::vec2(size_)));
  };
  const glm::ivec2 first = pixel_edge(glm::min(a, glm::min(b, c)));
  const glm::ivec2 end = pixel_edge(glm::max(a, glm::max(b, c)));
  for (int y = first.y; y < end.y; ++y) {
    for (int x = first.x; x < end.x; ++x) {
      const glm::vec2 centre = glm::vec2(x, y) + 0.5F;
      const Vec3 weights = Vec3(area(centre, b, c), area(a, centre, c), area(a, b, centre)) / whole;
      if (weights.x < 0 || weights.y < 0 || weights.z < 0) continue;
      draw(Vec3(centre, glm::dot(weights, Vec3(a.z, b.z, c.z))), colour);
    }
  }
}

std::vector<std::string> to_lines(const Layer& scenery, const Layer& bodies, bool coloured) {
  std::vector<std::string> lines;
  for (int y = 0; y + 1 < bodies.size().y; y += 2) {
    std::string& line = lines.emplace_back();
    Colour ink = 0;
    Colour paper = 0;
    const auto choose = [&](const char* escape, Colour& current, Colour wanted) {
      if (!coloured || wanted == 0 || std::exchange(current, wanted) == wanted) return;
      line.append(escape).append(std::to_string(wanted)).append("m");
    };
    for (int x = 0; x < bodies.size().x; ++x) {
      const Cell cell = cell_at(scenery, bodies, x, y);
      choose("\x1b[38;5;", ink, cell.ink);
      choose("\x1b[48;5;", paper, cell.paper);
      line += cell.glyph;
    }
  }
  return lines;
}

}  // namespace tickwire::cli
