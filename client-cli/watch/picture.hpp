#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client-cli/watch/camera.hpp"
#include "client-cli/watch/palette.hpp"
#include "client-cli/watch/screen.hpp"
#include "tickwire/replica.hpp"

namespace tickwire::cli {

/// Draws a world as lines of text. The view grows to hold wherever the bodies have been, and
/// scenery never hides them.
class Picture {
 public:
  explicit Picture(bool coloured) : coloured_(coloured) {}

  /// Call it after every `advance` of the world.
  void follow(const client::Replica& world);
  std::vector<std::string> draw(const client::Replica& world, int columns, int rows);

  [[nodiscard]] Camera& camera() { return camera_; }
  /// From now on shows the surroundings of a point, and not all the action.
  void centre_on(Vec3 point, float metres = 6);
  /// Starts again from where the bodies are now.
  void refit(const client::Replica& world);

 private:
  struct Model {
    std::vector<Triangle> triangles;
    float radius = 0;
  };

  struct Look {
    std::shared_ptr<const Model> model;
    Shades shades;
  };

  void define(const client::Body& body);
  void keep_in_view(const client::Body& body);
  /// Those are cut away, to show the floor behind them.
  [[nodiscard]] bool is_near_wall(const client::Body& body, const Projection& project) const;
  void draw_scenery(const client::Body& body, const Projection& project);
  void draw_body(Layer& layer, const client::Body& body, const Projection& project) const;

  bool coloured_;
  Camera camera_;
  std::map<BodyId, Look> looks_;
  std::map<std::string, std::weak_ptr<const Model>> by_shape_;
  Box limits_;  // Of the view, so that it does not chase a body that falls off the world.
  Box action_;
  bool centred_ = false;
  Layer scenery_;
  std::optional<Projection> scenery_view_;  // Unless it needs drawing again.
};

}  // namespace tickwire::cli
