#include <gmock/gmock.h>

#include "checkpoint/format.hpp"
#include "checkpoint/keeper.hpp"
#include "common/text/input_error.hpp"
#include "tests/support/temp_dir.hpp"

namespace tickwire::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

RoomChanges at(Tick tick) {
  RoomChanges changes;
  changes.counters.set_tick(tick);
  return changes;
}

TEST(Format, NoticesEveryCutAndEveryChangedByte) {
  const std::string whole = checkpoint::encode(at(300).counters);
  EXPECT_EQ(checkpoint::decode(whole).tick(), 300);
  for (std::size_t i = 0; i < whole.size(); ++i) {
    std::string changed = whole;
    changed[i] ^= 1;
    EXPECT_THROW(checkpoint::decode(changed), InputError) << i;
    EXPECT_THROW(checkpoint::decode(whole.substr(0, i)), InputError) << i;
  }
  EXPECT_THAT([] { checkpoint::decode("tickwire-checkpoint 2\n"); },
              ThrowsMessage<InputError>(HasSubstr("has format version 2")));
}

TEST(StateDir, KeepsEveryNameInsideTheFolder) {
  const TempDir home;
  const StateDir folder(home.path() / "state");
  for (const char* name : {"..", ".", "-rf", "a.checkpoint"}) folder.write(name, at(1).counters);
  EXPECT_THAT(folder.rooms(), ElementsAre("-rf", ".", "..", "a.checkpoint"));
  EXPECT_THROW(folder.write("a/../../b", at(1).counters), InputError);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(home.path()), {}), 1);
}

TEST(Keeper, AnEndedRoomCannotWriteOverTheNextOfItsName) {
  const TempDir home;
  Keeper keeper(home.path());
  const auto first = keeper.claim("arena", {}, at(0));
  keeper.save(first, at(50));
  EXPECT_EQ(keeper.load("arena").value().tick(), 50);
  keeper.discard("arena");
  keeper.save(first, at(51));
  EXPECT_FALSE(keeper.load("arena"));
  keeper.save(keeper.claim("arena", {}, at(0)), at(7));
  keeper.save(first, at(52));
  EXPECT_EQ(keeper.load("arena").value().tick(), 7);
}

TEST(Keeper, AFailedWriteLeavesTheLastCheckpointAndIsMadeUpFor) {
  const TempDir home;
  Keeper keeper(home.path());
  const auto slot = keeper.claim("arena", {}, at(0));
  keeper.save(slot, at(1));
  EXPECT_TRUE(keeper.flush());
  std::filesystem::create_directory(home.path() / "unfinished");
  keeper.save(slot, at(2));
  EXPECT_FALSE(keeper.flush());
  EXPECT_EQ(keeper.load("arena").value().tick(), 1);
  std::filesystem::remove(home.path() / "unfinished");
  keeper.save(slot, at(3));
  EXPECT_TRUE(keeper.flush());
  EXPECT_EQ(keeper.load("arena").value().tick(), 3);
}

}  // namespace
}  // namespace tickwire::test
