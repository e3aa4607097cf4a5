#include "tests/scene/level_fixture.hpp"

namespace tickwire::test {
namespace {

TEST_F(Level, BinaryEmbeddedAndSeparateBuffersReadAlike) {
  set_nodes(R"([{"name":"Floor","mesh":0}])");
  const pb::Scene scene = load();
  EXPECT_EQ(scene.level(), "");
  EXPECT_EQ(scene.bodies(0).name(), "Floor");
  EXPECT_EQ(scene.bodies(0).motion(), pb::Body::STATIC);
  expect_corners(scene.bodies(0), square_corners({0, 1, 2}));
  folder.write("my data.bin", buffer);
  for (const char* name : {"walls+floor.bin", "100%.bin", "é.bin"}) {
    folder.write(name, buffer);
    EXPECT_EQ(to_json(load_file("a.gltf", gltf(name))), to_json(scene));
  }
  EXPECT_EQ(to_json(load_file("a.gltf", gltf())), to_json(scene));
  EXPECT_EQ(to_json(load_file("B.GLTF", "\xEF\xBB\xBF" + gltf("my%20data.bin"))), to_json(scene));
}

TEST_F(Level, NestedTransformsCombineEvenIntoAShear) {
  set_nodes(R"([{"translation":[10,0,0],"scale":[2,1,1],"children":[1]},
                {"translation":[1,5,0],"rotation":[0,0.38268343,0,0.92387953],"children":[2]},
                {"matrix":[3,0,0,0, 0,3,0,0, 0,0,3,0, 0,1,0,1],"mesh":0}])");
  const float side = 3 * std::sqrt(0.5F);
  expect_corners(load().bodies(0),
                 {{12, 6, 0}, {12 + 2 * side, 6, side}, {12 + 2 * side, 6, -side}});
}

TEST_F(Level, AMirroredNodeKeepsItsFacesOutward) {
  set_nodes(R"([{"scale":[-1,1,1],"mesh":0},
                {"matrix":[1,0,0,0, 0,1,0,0, 0,0,-2,0, 0,0,0,1],"mesh":0},
                {"scale":[-1,1,1],"children":[3]}, {"scale":[1,1,-1],"mesh":0}])");
  const pb::Scene scene = load();
  expect_corners(scene.bodies(0), {{0, 0, 0}, {-1, 0, 0}, {0, 0, 1}});
  expect_corners(scene.bodies(1), {{0, 0, 0}, {1, 0, 0}, {0, 0, -2}});
  expect_corners(scene.bodies(2), {{0, 0, 0}, {0, 0, -1}, {-1, 0, 0}});
}

TEST_F(Level, ReadsEveryIndexType) {
  for (const int indices : {add_accessor<std::uint8_t>({2, 1, 3}, kUnsignedByte),
                            add_accessor<std::uint16_t>({2, 1, 3}, kUnsignedShort),
                            add_accessor<std::uint32_t>({2, 1, 3}, kUnsignedInt)}) {
    expect_corners(load_mesh(add_mesh(0, indices)), square_corners({2, 1, 3}));
  }
}

TEST_F(Level, ReadsStripsFansAndBareVertices) {
  expect_corners(load_mesh(add_mesh(0)), square_corners({0, 1, 2}));
  expect_corners(load_mesh(add_mesh(0, -1, kStrip)), square_corners({0, 1, 2, 2, 1, 3}));
  const int around = add_accessor<std::uint8_t>({0, 1, 3, 2}, kUnsignedByte);
  expect_corners(load_mesh(add_mesh(0, around, kFan)), square_corners({0, 1, 3, 0, 3, 2}));
}

TEST_F(Level, ReadsInterleavedQuantisedAndSparsePositions) {
  const int positions =
      add_accessor<std::int16_t>({0, 0, 0, 9, 0, 0, 32767, 9, -32767, 0, 0, 9}, kShort, 3);
  json["bufferViews"].back()["byteStride"] = 8;
  json["accessors"][positions].update({{"count", 3}, {"normalized", true}});
  json["extensionsRequired"] = {"KHR_mesh_quantization"};
  expect_corners(load_mesh(add_mesh(positions)), {{0, 0, 0}, {0, 0, 1}, {-1, 0, 0}});

  const int places = add_view(bytes_of<std::uint8_t>({1}));
  const int values = add_view(bytes_of<float>({0, 7, 0}));
  json["accessors"][0]["sparse"] = {
      {"count", 1},
      {"indices", {{"bufferView", places}, {"componentType", kUnsignedByte}}},
      {"values", {{"bufferView", values}}}};
  expect_corners(load_mesh(0), {{0, 0, 0}, {0, 7, 0}, {1, 0, 0}});
  const int last_three = add_accessor<std::uint8_t>({1, 2, 3}, kUnsignedByte);
  expect_corners(load_mesh(add_mesh(0, last_three)), {{0, 7, 0}, {1, 0, 0}, {1, 0, 1}});
}

TEST_F(Level, SparseIndicesNeedNoBufferView) {
  const Json sparse{{"count", 2},
                    {"indices",
                     {{"bufferView", add_view(bytes_of<std::uint8_t>({1, 2}))},
                      {"componentType", kUnsignedByte}}},
                    {"values", {{"bufferView", add_view(bytes_of<std::uint16_t>({1, 3}))}}}};
  json["accessors"][1].erase("bufferView");
  json["accessors"][1]["sparse"] = sparse;
  expect_corners(load_mesh(0), square_corners({0, 1, 3}));
}

TEST_F(Level, ASkinnedMeshLiesWhereItsBonesPutIt) {
  json["meshes"][0]["primitives"][0]["attributes"].update(
      {{"JOINTS_0", add_accessor<std::uint8_t>({0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0},
                                               kUnsignedByte, 4)},
       {"WEIGHTS_0",
        add_accessor<float>({1, 0, 0, 0, 1, 0, 0, 0, 0.25, 0.25, 0, 0, 1, 0, 0, 0}, kFloat, 4)}});
  const int binds = add_accessor<float>({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1,
                                         1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1},
                                        kFloat, 16);
  add("skins", {{"joints", {1, 2}}, {"inverseBindMatrices", binds}});
  set_nodes(R"([{"mesh":0,"skin":0,"translation":[50,0,0],"scale":[3,3,3],"rotation":[0,1,0,0]},
                {"translation":[0,0,7],"children":[2]}, {"translation":[0,5,0]}])");
  expect_corners(load().bodies(0), {{0, 0, 7}, {0, 4, 8}, {1, 2, 7}});
}

TEST_F(Level, EachInstanceIsABody) {
  set_nodes(R"([{"name":"tree","mesh":0,"translation":[0,1,0],"scale":[2,2,2]}])");
  json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {
      {"TRANSLATION", add_accessor<float>({5, 0, 0, 0, 0, 5}, kFloat, 3)},
      {"ROTATION", add_accessor<std::int16_t>({0, 0, 0, 32767, 0, 32767, 0, 0}, kShort, 4)},
      {"SCALE", add_accessor<float>({1, 1, 1, 3, 1, 1}, kFloat, 3)}};
  json["accessors"][3]["normalized"] = true;
  const pb::Scene scene = load();
  expect_corners(scene.bodies(0), {{10, 1, 0}, {10, 1, 2}, {12, 1, 0}});
  expect_corners(scene.bodies(1), {{0, 1, 10}, {0, 1, 8}, {-6, 1, 10}});
  EXPECT_EQ(scene.bodies(1).name(), "tree_1");
}

TEST_F(Level, ALongIntegerInExtrasCountsOnlyInABodysData) {
  set_nodes(R"([{"mesh":0,"extras":{"fileId":76561198012345678}}])");
  EXPECT_EQ(error_of(glb()), "accepted");
  set_nodes(R"([{"mesh":0,"extras":{"data":{"owner":76561198012345678}}}])");
  EXPECT_THAT(error_of(glb()), HasSubstr("use a string"));
}

TEST_F(Level, MorphTargetsCountAtTheirRestingWeights) {
  const int lift = add_accessor<float>({0, 2, 0, 0, 4, 0, 0, 6, 0, 0, 8, 0}, kFloat, 3);
  json["meshes"][0]["primitives"][0]["targets"] = Json::array({{{"POSITION", lift}}});
  json["meshes"][0]["weights"] = {0.5};
  expect_corners(load_mesh(0), {{0, 1, 0}, {0, 2, 1}, {1, 3, 0}});
}

TEST_F(Level, TakesOnlyTheTrianglesOfTheDefaultScene) {
  add_mesh(0, -1, kLines);
  set_nodes(R"([{"mesh":0}, {"name":"shown","mesh":0}, {"mesh":1}, {"mesh":0,"scale":[0,0,0]}])");
  json.update(Json::parse(R"({"scene":1,"scenes":[{"nodes":[0]},{"nodes":[1,2,3]}]})"));
  const pb::Scene scene = load();
  ASSERT_EQ(scene.bodies_size(), 1);
  EXPECT_EQ(scene.bodies(0).name(), "shown");
}

TEST_F(Level, RepeatedNamesAreNumbered) {
  scene_fields = R"(,"bodies":[{"name":"wall"}])";
  set_nodes(R"([{"name":"wall","mesh":0}, {"name":"wall_1","mesh":0}, {"name":"wall","mesh":0}])");
  const pb::Scene scene = load();
  std::vector<std::string> names;
  for (const pb::Body& body : scene.bodies()) names.push_back(body.name());
  EXPECT_THAT(names, testing::ElementsAre("wall", "wall_2", "wall_1", "wall_3"));
}

TEST_F(Level, ExtrasHoldBodyFieldsAsEditorsWriteThem) {
  scene_fields = R"(,"prefabs":{"crate":{"shape":{"box":{"size":[1,1,1]}}}})";
  set_nodes(R"([{"mesh":0,"extras":{"friction":0.1,"artist":"x","layer":"Walls","canSleep":0,
                                    "data":"{\"ice\":true}","player":1}},
                {"mesh":0,"extras":{"motion":"Dynamic","mass":5}},
                {"translation":[1,2,3],"extras":{"prefab":"crate"}}])");
  pb::Scene scene = load();
  EXPECT_THAT(to_json(scene.bodies(0)),
              testing::EndsWith(R"("friction":0.1,"canSleep":false,"data":{"ice":true}})"));
  EXPECT_TRUE(scene.bodies(1).shape().has_hull());
  EXPECT_EQ(scene.bodies(1).mass(), 5);
  EXPECT_EQ(to_json(scene.bodies(2)),
            R"({"prefab":"crate","position":[1,2,3],"rotation":[0,0,0,1]})");
}

TEST_F(Level, APrefabThatIsOnlyABallMakesTheMeshALooseHull) {
  scene_fields = R"(,"prefabs":{"marble":{"ball":{}}})";
  set_nodes(R"([{"mesh":0,"extras":{"prefab":"marble"}}])");
  const pb::Body body = load().bodies(0);
  EXPECT_EQ(body.motion(), pb::Body::DYNAMIC);
  EXPECT_TRUE(body.shape().has_hull());
}

TEST_F(Level, MissingAndBrokenTexturesDoNotMatter) {
  json["images"] = {{{"uri", "gone.png"}}, {{"bufferView", 0}, {"mimeType", "image/png"}}};
  json["extensionsRequired"] = {"KHR_texture_basisu", "KHR_materials_unlit"};
  expect_corners(load_mesh(0), square_corners({0, 1, 2}));
}

TEST_F(Level, RefusesWhatIsUnsupportedByName) {
  set_nodes(R"([{"mesh":0}])");
  EXPECT_THAT(error_of(glb().replace(4, 1, "\1")), HasSubstr("is glTF 1"));
  EXPECT_THAT(error_of("version https://git-lfs.github.com/spec/v1\n"), HasSubstr("Git LFS"));
  json["extensionsRequired"] = {"EXT_structural_metadata"};
  EXPECT_THAT(error_of(glb()), HasSubstr("EXT_structural_metadata"));
}

TEST_F(Level, AnErrorNamesTheLevelAndTheNode) {
  set_nodes(R"([{"name":"Ice","mesh":0,"extras":{"friction":-1}}])");
  EXPECT_THAT(error_of(glb()),
              HasSubstr(R"(game.json: level "level.glb": nodes[0] "Ice": extras: friction: must)"));
  set_nodes(R"([{"mesh":9}])");
  EXPECT_THAT(error_of(glb()), HasSubstr("meshes[9] does not exist"));
  set_nodes(R"([{"children":[1]},{"children":[1]}])");
  EXPECT_THAT(error_of(glb()), HasSubstr("more than one parent"));
  set_nodes("[{}]");
  EXPECT_THAT(error_of(glb()), HasSubstr("has no triangles"));
}

TEST_F(Level, NeverReadsOutsideItsData) {
  set_nodes(R"([{"mesh":0}])");
  const std::string whole = glb();
  for (std::size_t size = 0; size < whole.size(); ++size) {
    EXPECT_THAT(error_of(whole.substr(0, size)), HasSubstr("is not valid glTF")) << size;
  }
  EXPECT_THAT(error_of(gltf("gone.bin")), HasSubstr("gone.bin"));
  json["accessors"][0]["count"] = 2;
  EXPECT_THAT(error_of(glb()), HasSubstr("index 2 is out of range"));
  json["accessors"][0]["count"] = 5;
  EXPECT_THAT(error_of(glb()), HasSubstr("accessors[0]: reaches past the end"));
  json["bufferViews"][0]["byteLength"] = 1000;
  EXPECT_THAT(error_of(glb()), HasSubstr("past the end of the buffer"));
}

}  // namespace
}  // namespace tickwire::test
