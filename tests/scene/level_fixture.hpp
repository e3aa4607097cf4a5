#pragma once

#include <gmock/gmock.h>

#include "proto/json/json.hpp"
#include "proto/wire/vectors.hpp"
#include "scene/load.hpp"
#include "tests/scene/gltf_file.hpp"
#include "tests/support/temp_dir.hpp"

namespace tickwire::test {

using testing::HasSubstr;
using Json = GltfFile::Json;
using Corners = std::vector<Vec3>;

inline const Corners kSquare{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {1, 0, 1}};

/// Where the corners of a body's triangles are in the world.
inline Corners corners_of(const pb::Body& body) {
  const pb::Shape::Mesh& mesh = body.shape().mesh();
  Corners corners;
  for (const std::size_t index : mesh.indices()) {
    const float* vertex = mesh.vertices().data() + 3 * index;
    corners.push_back(to_vec3(body.position()) +
                      to_quat(body.rotation()) * Vec3(vertex[0], vertex[1], vertex[2]));
  }
  return corners;
}

inline void expect_corners(const pb::Body& body, const Corners& wanted) {
  const Corners found = corners_of(body);
  ASSERT_EQ(found.size(), wanted.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    EXPECT_LT(glm::distance(found[i], wanted[i]), 1e-4)
        << i << " is at " << found[i].x << ", " << found[i].y << ", " << found[i].z;
  }
}

inline Corners square_corners(const std::vector<int>& indices) {
  Corners corners;
  for (const int index : indices) corners.push_back(kSquare[index]);
  return corners;
}

/// Accessor 0 is the square, and mesh 0 its first triangle.
class Level : public testing::Test, public GltfFile {
 protected:
  Level() {
    add_accessor<float>({0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, 1}, kFloat, 3);
    add_mesh(0, add_accessor<std::uint16_t>({0, 1, 2}, kUnsignedShort));
  }

  void set_nodes(const std::string& nodes) { json["nodes"] = Json::parse(nodes); }

  pb::Scene load_file(const std::string& name, const std::string& bytes) {
    folder.write(name, bytes);
    return load_scene(folder.write("game.json", R"({"level":")" + name + '"' + scene_fields + "}"),
                      &notes);
  }
  pb::Scene load() { return load_file("level.glb", glb()); }

  pb::Body load_mesh(int mesh) {
    json["nodes"] = Json::array({{{"mesh", mesh}}});
    return load().bodies(0);
  }

  std::string error_of(const std::string& bytes) {
    try {
      load_file("level.glb", bytes);
    } catch (const InputError& error) {
      return error.what();
    }
    return "accepted";
  }

  TempDir folder;
  std::string scene_fields;
  std::vector<std::string> notes;
};

}  // namespace tickwire::test
