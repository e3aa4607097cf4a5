#include "scene/load.hpp"

#include <gmock/gmock.h>

#include "proto/json/json.hpp"
#include "tests/support/temp_dir.hpp"

namespace tickwire::test {
namespace {

using testing::HasSubstr;

std::string error_of_file(const std::filesystem::path& file) {
  try {
    load_scene(file);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

std::string error_of(std::string_view text) {
  return error_of_file(TempDir().write("game.json", text));
}

TEST(SceneFile, ReadsAsWindowsSavesIt) {
  const TempDir folder;
  const std::string file =
      folder.write("a.json", "\xEF\xBB\xBF{\r\n\"gravity\": [0, -1, 0]\r\n}\r\n");
  const pb::Scene scene = load_scene(file);
  EXPECT_THAT(scene.gravity(), testing::ElementsAre(0, -1, 0));
  EXPECT_EQ(scene.source(), file);
}

TEST(SceneFile, AnErrorNamesTheFileTheLineAndTheBody) {
  EXPECT_THAT(error_of("{\"bodies\": [\n{\"mas\": 1,\n\"name\": \"ball\"}]}"),
              HasSubstr(R"(game.json: line 2: bodies[0] "ball": unknown field "mas"; )"
                        R"(did you mean "mass"?)"));
}

TEST(SceneFile, SaysWhyItCannotBeRead) {
  const TempDir folder;
  EXPECT_THAT(error_of_file(folder.path() / "none.json"),
              HasSubstr("none.json: cannot be read: No such file"));
  EXPECT_THAT(error_of_file(folder.path()), HasSubstr("is a folder; name the scene file"));
  EXPECT_THAT(error_of(""), HasSubstr("empty"));
  EXPECT_THAT(error_of("\xFF\xFE{"), HasSubstr("UTF-16"));
  EXPECT_THAT(error_of("glTF"), HasSubstr("is a level"));
  EXPECT_THAT(error_of(R"({"level":"a.glb"})"), HasSubstr(R"(level "a.glb": cannot be read)"));
}

TEST(SceneFile, ANewerVersionIsRefusedAsSuch) {
  EXPECT_EQ(error_of(R"({"version":1})"), "accepted");
  EXPECT_THAT(error_of(R"({"version":2})"), HasSubstr("version: is 2"));
  EXPECT_THAT(error_of(R"({"version":2,"weather":"rain"})"), HasSubstr("version: is 2"));
}

}  // namespace
}  // namespace tickwire::test
