#include "proto/json/json.hpp"

#include <bit>
#include <cmath>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "proto/command.pb.h"

namespace tickwire {
namespace {

using testing::HasSubstr;

template <class Message = pb::Scene>
Message read(std::string_view text) {
  Message message;
  read_json(text, message);
  return message;
}

template <class Message = pb::Scene>
std::string error_of(std::string_view text) {
  try {
    read<Message>(text);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Json, WritesWhatItRead) {
  const std::string text =
      R"({"bodies":[{"name":"a\"\\é","shape":{"sphere":{"radius":0.11}},"motion":"dynamic",)"
      R"("position":[0,-1.5,1e+30],"canSleep":false,"mask":4294967295,)"
      R"("data":{"a":[1,"two",null,[true],{}],"b":{"c":0.1},"d":null}}],"prefabs":{"x":{},"y":{}}})";
  EXPECT_EQ(to_json(read(text)), text);
}

TEST(Json, NamesHabitsFromOtherLanguages) {
  EXPECT_THAT(error_of("# A scene\n{}"), HasSubstr("a comment starts with //"));
  EXPECT_THAT(error_of("```json\n{}"), HasSubstr(R"(It stops at "```json")"));
  EXPECT_THAT(error_of("{“seed”: 1}"), HasSubstr("straight double quotes"));
  EXPECT_THAT(error_of("{} /* open"), HasSubstr("between /* and */"));
  EXPECT_THAT(error_of("{'gravity': []}"), HasSubstr("double quotes"));
}

TEST(Json, ReadsWhatEditorsAllow) {
  EXPECT_EQ(to_json(read(R"(// A scene.
    {"$schema": "./scene.schema.json", /* a block **/ "gravity": [0, 1, 0, ], // "seed": 3,
     "bodies": [{"name": "a // b", "data": {"$schema": 1,},},],
    } // The end.)")),
            R"({"gravity":[0,1,0],"bodies":[{"name":"a // b","data":{"$schema":1}}]})");
  EXPECT_EQ(to_json(read(R"({"$schema": {"a": [1, {"b": 2}], "c": 3}, "seed": 4})")),
            R"({"seed":4})");
  EXPECT_THAT(error_of("/* one\ntwo */\n{\"sed\": 1}"), HasSubstr("line 3: unknown field"));
}

TEST(Json, TheGamesIntegersAreExactOrRefused) {
  const auto data = [](const std::string& number) { return R"({"data":{"n":[)" + number + "]}}"; };
  for (const char* number : {"9007199254740992", "-9007199254740991", "7.656119801234568e+16",
                             "1e+300", R"("76561198012345678")"}) {
    EXPECT_EQ(to_json(read<pb::Body>(data(number))), data(number));
  }
  for (const std::string number : {"76561198012345678", "76561198012345680", "-9007199254740993",
                                   "340282366920938463463374607431768211455"}) {
    EXPECT_THAT(error_of<pb::Body>(data(number)),
                HasSubstr(R"(data["n"][0]: )" + number +
                          " is too long to be kept exactly as a number; use a string"));
  }
}

TEST(Json, TicksAreNumbers) {
  const std::string text = R"({"remove":{"id":3},"tick":18446744073709551615})";
  EXPECT_EQ(to_json(read<pb::Command>(text)), text);
}

TEST(Json, ReadsTheFormsThatPeopleAndOtherLibrariesWrite) {
  const pb::Scene scene = read(
      "\xEF\xBB\xBF{\r\n"
      R"("bodies":[{"motion":"Static","can_sleep":true,"layer":2.0,"mass":"3","shape":null,)"
      R"("friction":1e-60}]})"
      "\r\n");
  EXPECT_EQ(to_json(scene),
            R"({"bodies":[{"motion":"static","mass":3,"friction":0,"canSleep":true,"layer":2}]})");
}

TEST(Json, LeavesNumbersThatAreNotFiniteToValidation) {
  const pb::Scene scene = read(R"({"gravity":[NaN,-Infinity,"Infinity"]})");
  EXPECT_EQ(to_json(scene), R"({"gravity":["NaN","-Infinity","Infinity"]})");
}

TEST(Json, AnErrorNamesTheLineTheBodyAndTheFieldEvenIfTheNameComesLater) {
  EXPECT_EQ(
      error_of("{\"bodies\":[{},\n"
               R"({"shape":{"box":{"size":[1,"wide",{}]}},"data":{"name":"x"},"name":"ball"}]})"),
      R"(line 2: bodies[1] "ball": shape.box.size[1]: must be a number, not "wide")");
}

TEST(Json, SuggestsTheRightSpelling) {
  EXPECT_EQ(error_of(R"({"bodies":[{"postion":[0,0,0],"name":"ball"}]})"),
            R"(line 1: bodies[0] "ball": unknown field "postion"; did you mean "position"?)");
  EXPECT_EQ(error_of(R"({"prefabs":{"crate":{"motion":"fixed"}}})"),
            R"(line 1: prefabs["crate"].motion: unknown value "fixed"; )"
            R"(expected one of "dynamic", "static", "kinematic")");
}

TEST(Json, RefusesWhatDoesNotFitByName) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "line 1: not valid JSON: The document is empty"},
      {"[]", "must be an object, not a list"},
      {"7", "must be an object, not 7"},
      {"{}{}", "not valid JSON"},
      {std::string("{}\0{", 4), "a zero byte"},
      {"\xFF\xFE{", "UTF-16"},
      {"{\"level\":\"caf\xE9\"}", "level: the text is not UTF-8"},
      {R"({"level":"\udc00"})", "level: is not valid Unicode"},
      {"{\"bodies\":[\n{},\n,]}", "line 3: bodies[1]: not valid JSON"},
      {R"({"gravity":9.81})", "gravity: must be a list, not 9.81"},
      {R"({"gravity":{"x":0}})", "gravity: must be a list, not an object"},
      {R"({"gravity":[[0]]})", "gravity[0]: must be a number, not a list"},
      {R"({"gravity":[null]})", "gravity[0]: must be a number, not null"},
      {R"({"gravity":[1e999]})", "gravity[0]: must be a finite number"},
      {R"({"gravity":[1e39]})", "gravity[0]: must be a number of ordinary size"},
      {R"({"level":"a","level":"b"})", R"("level" is given twice)"},
      {R"({"prefabs":{"a":{},"a":{}}})", R"(prefabs: "a" is given twice)"},
      {R"({"joints":[{"a":"door"}]})", R"(a: must be {"name": ...} or {"id": ...}, not "door")"},
      {R"({"bodies":[{"color":"red"}]})", R"("color"; the game's own values go in "data")"},
      {R"({"prefabs":[]})", "prefabs: must be an object, not a list"},
      {R"({"bodies":[{"layer":-1}]})", "layer: must be a whole number from 0 to 4294967295"},
      {R"({"bodies":[{"layer":1.5}]})", "layer: must be a whole number"},
      {R"({"bodies":[{"trigger":1}]})", "trigger: must be true or false, not 1"},
      {R"({"bodies":[{"shape":"box"}]})", R"(shape: must be an object, not "box")"},
      {R"({"bodies":[{"shape":{"box":{},"sphere":{}}}]})", R"(give "box" or "sphere", not both)"},
      {R"({"bodies":[{"data":{"a":)" + std::string(100'000, '['), "nested over 64 deep"},
  };
  for (const auto& [text, error] : cases) EXPECT_THAT(error_of(text), HasSubstr(error));
}

TEST(Json, ControlCharactersNeverReachATerminal) {
  EXPECT_EQ(quote("a\x1B[2J\n\xC2\x9B"), R"("a\u001b[2J\u000a\u009b")");
}

RC_GTEST_PROP(Json, EveryFloatComesBackWithTheSameBits, (std::uint32_t bits)) {
  RC_PRE(!std::isnan(std::bit_cast<float>(bits)));
  pb::Body body;
  body.set_mass(std::bit_cast<float>(bits));
  RC_ASSERT(std::bit_cast<std::uint32_t>(read<pb::Body>(to_json(body)).mass()) == bits);
}

}  // namespace
}  // namespace tickwire
