#include <set>

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include "tests/scene/level_fixture.hpp"

namespace tickwire::test {
namespace {

/// The encoders may reorder triangles, and turn each one's corners.
std::multiset<std::array<long, 3>> sorted_millimetres(const Corners& corners) {
  std::multiset<std::array<long, 3>> sorted;
  for (const Vec3 corner : corners) {
    sorted.insert(
        {std::lround(1e3 * corner.x), std::lround(1e3 * corner.y), std::lround(1e3 * corner.z)});
  }
  return sorted;
}

class Compressed : public Level {
 protected:
  static std::string draco_bytes(const Corners& corners, int method) {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(static_cast<int>(corners.size() / 3));
    const int id = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    for (std::size_t i = 0; i < corners.size(); i += 3) {
      builder.SetAttributeValuesForFace(id, draco::FaceIndex(i / 3), &corners[i], &corners[i + 1],
                                        &corners[i + 2]);
    }
    draco::Encoder encoder;
    encoder.SetEncodingMethod(method);
    encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 14);
    draco::EncoderBuffer out;
    EXPECT_TRUE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &out).ok());
    return {out.data(), out.size()};
  }

  void use_draco(const std::string& bytes) {
    json["extensionsRequired"] = {"KHR_draco_mesh_compression"};
    for (Json& accessor : json["accessors"]) accessor.erase("bufferView");
    json["meshes"][0]["primitives"][0]["extensions"]["KHR_draco_mesh_compression"] = {
        {"bufferView", add_view(bytes)}, {"attributes", {{"POSITION", 0}}}};
    set_nodes(R"([{"mesh":0}])");
  }

  /// The view itself lies in a second buffer that has no data, as gltfpack writes it.
  void use_meshopt(int view, const std::string& bytes, Json packing) {
    json["extensionsRequired"] = {"EXT_meshopt_compression"};
    json["buffers"][1] = {{"byteLength", 1000}};
    packing.update(json["bufferViews"][add_view(bytes)]);
    json["bufferViews"][view]["buffer"] = 1;
    json["bufferViews"][view]["extensions"]["EXT_meshopt_compression"] = packing;
    set_nodes(R"([{"mesh":0}])");
  }

  template <class Encode, class... Arguments>
  static std::string meshopt_bytes(Encode encode, Arguments... arguments) {
    std::vector<unsigned char> out(1000);
    out.resize(encode(out.data(), out.size(), arguments...));
    return bytes_of(out);
  }

  const Corners square = square_corners({0, 1, 2, 2, 1, 3});
};

TEST_F(Compressed, DracoOfBothMethodsGivesTheTriangles) {
  for (const int method : {draco::MESH_SEQUENTIAL_ENCODING, draco::MESH_EDGEBREAKER_ENCODING}) {
    use_draco(draco_bytes(square, method));
    EXPECT_EQ(sorted_millimetres(corners_of(load().bodies(0))), sorted_millimetres(square));
  }
}

TEST_F(Compressed, DracoThatIsCutShortOrClaimsTooMuchIsRefused) {
  for (const int method : {draco::MESH_SEQUENTIAL_ENCODING, draco::MESH_EDGEBREAKER_ENCODING}) {
    std::string bytes = draco_bytes(square, method);
    for (const std::size_t size : {std::size_t{3}, std::size_t{12}, bytes.size() / 2}) {
      use_draco(bytes.substr(0, size));
      EXPECT_THAT(error_of(glb()), HasSubstr("meshes[0]: its Draco data is")) << size;
    }
    use_draco(bytes.replace(12, 1, "\xFF\xFF\xFF\x7F"));  // This is a count of 268 million.
    EXPECT_THAT(error_of(glb()), HasSubstr("unpacks to over 64 MiB"));
  }
}

TEST_F(Compressed, MeshoptGivesTheTriangles) {
  const std::array<unsigned, 6> indices{0, 1, 2, 2, 1, 3};
  json["accessors"][1]["count"] = 6;
  std::array<std::uint32_t, 12> filtered{};
  meshopt_encodeFilterExp(filtered.data(), 4, 12, 15, &kSquare[0].x);
  use_meshopt(
      0, meshopt_bytes(meshopt_encodeVertexBuffer, filtered.data(), 4, 12),
      {{"mode", "ATTRIBUTES"}, {"filter", "EXPONENTIAL"}, {"count", 4}, {"byteStride", 12}});
  using EncodeIndices = std::size_t (*)(unsigned char*, std::size_t, const unsigned*, std::size_t);
  for (const auto& [mode, encode] :
       {std::pair<const char*, EncodeIndices>{"TRIANGLES", meshopt_encodeIndexBuffer},
        {"INDICES", meshopt_encodeIndexSequence}}) {
    use_meshopt(1, meshopt_bytes(encode, indices.data(), indices.size()),
                {{"mode", mode}, {"count", 6}, {"byteStride", 2}});
    EXPECT_EQ(sorted_millimetres(corners_of(load().bodies(0))), sorted_millimetres(square));
  }
}

TEST_F(Compressed, MeshoptThatIsWrongOrClaimsTooMuchIsRefused) {
  const auto error_with = [&](int count, int stride) {
    use_meshopt(0, "junk", {{"mode", "ATTRIBUTES"}, {"count", count}, {"byteStride", stride}});
    return error_of(glb());
  };
  EXPECT_THAT(error_with(4, 12), HasSubstr("its meshopt data is damaged"));
  EXPECT_THAT(error_with(4, 7), HasSubstr("4 elements of 7 bytes"));
  EXPECT_THAT(error_with(2'000'000'000, 256), HasSubstr("unpacks to over 64 MiB"));
}

TEST_F(Compressed, ASmallFileCannotMakeAHugeLevelOfNothing) {
  set_nodes(R"([{"mesh":0}])");
  json["accessors"][1].erase("bufferView");
  json["accessors"][1]["count"] = 30'000'000;
  EXPECT_THAT(error_of(glb()), HasSubstr("unpacks to over 64 MiB"));
  json["accessors"][1]["count"] = 1'000'000;
  json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["_ID"] = 1;
  EXPECT_THAT(error_of(glb()), HasSubstr("unpacks to over 64 MiB"));
}

}  // namespace
}  // namespace tickwire::test
