#include "proto/wire/shared_shape.hpp"

#include <gtest/gtest.h>

#include "proto/json/json.hpp"

namespace tickwire {
namespace {

TEST(SharedShape, ACopyWithoutTheShapeKeepsAllElseWhateverItsSize) {
  pb::Body rest;
  read_json(R"({"id":3,"name":"rock","motion":"dynamic","position":[1,2,3],"mass":0,"ball":{},
                "canSleep":false,"data":{"ore":[1,{"a":null}]},"path":{"waypoints":[{}]}})",
            rest);
  for (const int numbers : {12, 30'000}) {
    pb::Body body = rest;
    body.mutable_shape()->mutable_hull()->mutable_points()->Resize(numbers, 1);
    EXPECT_EQ(to_json(without_shape(body)), to_json(rest)) << numbers;
  }
}

}  // namespace
}  // namespace tickwire
