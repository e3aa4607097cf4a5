// A scene's JSON, from the text to its first ticks.
#include "tests/fuzz/fuzz.hpp"

namespace tickwire::fuzz {

std::vector<std::string> seeds() {
  return {
      to_json(workshop()), source_file("examples/scenes/drop.json"),
      R"({"bodies":[{"shape":{"hull":{"points":[0,0,0,1,0,0,0,1,0,0,0,1]}},"rotation":[0,1,0,1]},
{"motion":"static","shape":{"mesh":{"vertices":[-5,0,-5,0,0,5,5,0,-5],"indices":[0,1,2]}}}]})",
      R"({"bodies":[{"shape":{"compound":{"children":[{"shape":{"cylinder":{"radius":1,"height":2}}},
{"shape":{"capsule":{"radius":1,"height":3}},"position":[1,0,0]}]}},"data":{"a":[1,null,"\u00e9"]}},
{"motion":"static","shape":{"heightfield":{"columns":2,"rows":2,"heights":[0,1,0,1]}}}]})"};
}

void run(std::string_view input) {
  std::optional<Room> room;
  pb::Scene scene;
  try {
    read_json(input, scene);
    room.emplace(scene, 60);
  } catch (const InputError&) {
    return;
  }
  play(*room, 2);
  from_json<pb::Scene>(to_json(scene));  // What is written can be read.
}

}  // namespace tickwire::fuzz
