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
  EXPECT_THAT([] { checkpoint::decode("tickwire-checkpoint 3\n"); },
              ThrowsMessage<InputError>(HasSubstr("has format version 3")));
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
  RoomChanges temporary = at(50);
  temporary.counters.set_temporary(true);
  keeper.save(first, temporary);
  EXPECT_EQ(keeper.load("arena").value().tick(), 50);
  keeper.close("arena");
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
  std::filesystem::create_directories(home.path() / "unfinished/in the way");
  keeper.save(slot, at(2));
  EXPECT_FALSE(keeper.flush());
  EXPECT_EQ(keeper.folder().read("arena").value().tick(), 1);
  std::filesystem::remove_all(home.path() / "unfinished");
  keeper.save(slot, at(3));
  EXPECT_TRUE(keeper.flush());
  EXPECT_EQ(keeper.load("arena").value().tick(), 3);
}

TEST(Keeper, ARoomThatClosesOnAFullDiskWaitsInMemory) {
  const TempDir home;
  Keeper keeper(home.path());
  std::filesystem::create_directories(home.path() / "unfinished/in the way");
  keeper.save(keeper.claim("arena", {}, at(0)), at(5));
  keeper.close("arena");
  EXPECT_EQ(keeper.catalog().totals().unwritten, 1);
  EXPECT_EQ(keeper.load("arena").value().tick(), 5);
  std::filesystem::remove_all(home.path() / "unfinished");
  EXPECT_TRUE(keeper.flush());
  EXPECT_TRUE(keeper.folder().read("arena").value().closed());
}

TEST(Keeper, RemovesOnlyClosedRoomsThatArePastTheirRetention) {
  namespace fs = std::filesystem;
  using std::chrono::days;
  const TempDir home;
  for (const auto& [room, closed, age] :
       {std::tuple{"old", true, 366}, {"recent", true, 364}, {"open", false, 900}}) {
    const StateDir folder(home.path());
    pb::Checkpoint saved = at(1).counters;
    saved.set_closed(closed);
    folder.write(room, saved);
    fs::last_write_time(folder.file_of(room), fs::file_time_type::clock::now() - days(age));
  }
  EXPECT_THAT(Keeper(home.path(), days(0)).folder().rooms(), ElementsAre("old", "open", "recent"));
  EXPECT_THAT(Keeper(home.path(), days(365)).folder().rooms(), ElementsAre("open", "recent"));
}

}  // namespace
}  // namespace tickwire::test
