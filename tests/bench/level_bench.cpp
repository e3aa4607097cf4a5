// Usage: level_bench [TRIANGLES]
// Times a level of about 500,000 triangles from its file to a room that is ready to step, in the
// forms in which levels come. It prints a line of JSON for each.

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include <fmt/core.h>

#include "room/room.hpp"
#include "scene/load.hpp"
#include "tests/bench/cpu_time.hpp"
#include "tests/scene/gltf_file.hpp"

namespace tickwire {
namespace {

using test::GltfFile;

constexpr int kSmallMesh = 5;  // Cells along each side, with two triangles in each.

/// A square of rolling hills, `side` cells wide.
int add_hills(GltfFile& file, int left, int top, int side, bool welded) {
  std::vector<float> positions;
  const auto add_corner = [&](int x, int z) {
    const double height = 5 * std::sin(0.05 * (left + x)) * std::cos(0.07 * (top + z));
    for (const double value : {1.0 * x, height, 1.0 * z}) {
      positions.push_back(static_cast<float>(value));
    }
  };
  for (int z = 0; welded && z <= side; ++z) {
    for (int x = 0; x <= side; ++x) add_corner(x, z);
  }
  std::vector<std::uint32_t> indices;
  for (int cell = 0; cell < side * side; ++cell) {
    for (const auto& [right, down] : {std::pair{0, 0}, {0, 1}, {1, 0}, {1, 0}, {0, 1}, {1, 1}}) {
      const int x = cell % side + right;
      const int z = cell / side + down;
      indices.push_back(welded ? z * (side + 1) + x : indices.size());
      if (!welded) add_corner(x, z);
    }
  }
  const int corners = file.add_accessor(positions, GltfFile::kFloat, 3);
  return file.add_mesh(corners, file.add_accessor(indices, GltfFile::kUnsignedInt));
}

GltfFile make_level(int cells, int side, bool welded) {
  GltfFile file;
  for (int top = 0; top < cells; top += side) {
    for (int left = 0; left < cells; left += side) {
      file.add("nodes", {{"name", "hill"},
                         {"mesh", add_hills(file, left, top, side, welded)},
                         {"translation", {left, 0, top}}});
    }
  }
  return file;
}

/// A mesh for each row of cells, all over one list of positions.
GltfFile make_rows(int cells) {
  GltfFile file;
  add_hills(file, 0, 0, cells, true);
  GltfFile::Json row = file.json["accessors"][1];
  row["count"] = 6 * cells;
  for (int z = 0; z < cells; ++z) {
    row["byteOffset"] = sizeof(std::uint32_t) * 6 * cells * z;
    file.add("nodes", {{"mesh", file.add_mesh(0, file.add("accessors", row))}});
  }
  return file;
}

double processor_seconds() { return cpu_ms() / 1e3; }

void measure(std::string_view form, const std::string& level, const std::filesystem::path& folder) {
  std::ofstream(folder / "level", std::ios::binary) << level;
  std::ofstream(folder / "scene.json") << R"({"level": "level"})";
  const double start = processor_seconds();
  const pb::Scene scene = load_scene(folder / "scene.json");
  const double read = processor_seconds();
  Room room(scene, 60);
  room.step();
  int triangles = 0;
  for (const pb::Body& body : scene.bodies()) triangles += body.shape().mesh().indices_size() / 3;
  fmt::print(R"({{"bench":"level","form":"{}","triangles":{},"bodies":{},"readSeconds":{:.3f},)"
             R"("seconds":{:.3f}}})"
             "\n",
             form, triangles, scene.bodies_size(), read - start, processor_seconds() - start);
}

void measure_all(double triangles) {
  const int cells =
      kSmallMesh * static_cast<int>(std::round(std::sqrt(triangles / 2) / kSmallMesh));
  std::string folder = std::filesystem::temp_directory_path() / "tickwire-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) throw std::runtime_error("cannot make " + folder);
  measure("glb, one mesh", make_level(cells, cells, true).glb(), folder);
  measure("glb, one mesh, unwelded", make_level(cells, cells, false).glb(), folder);
  measure("glb, many meshes", make_level(cells, kSmallMesh, true).glb(), folder);
  measure("glb, shared positions", make_rows(cells).glb(), folder);
  measure("gltf, embedded", make_level(cells, cells, true).gltf(), folder);
  std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace tickwire

int main(int argc, char** argv) try {
  tickwire::measure_all(argc > 1 ? std::stod(argv[1]) : 500'000);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
