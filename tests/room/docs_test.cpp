#include "tests/room/playing.hpp"
#include "tests/support/process.hpp"

namespace tickwire::test {
namespace {

std::vector<std::string> blocks_of(const std::string& page, const std::string& language) {
  const std::string text = read_text(source_path(page));
  const std::string fence = "```" + language + "\n";
  std::vector<std::string> blocks;
  for (std::size_t at = text.find(fence); at != std::string::npos; at = text.find(fence, at)) {
    at += fence.size();
    blocks.push_back(text.substr(at, text.find("```", at) - at));
  }
  EXPECT_FALSE(blocks.empty());
  return blocks;
}

TEST(Docs, EverySceneLoads) {
  for (const std::string page : {"docs/scenes.md", "docs/vehicles.md"}) {
    for (const std::string& scene : blocks_of(page, "json")) {
      EXPECT_NO_THROW(Playing(scene).run()) << scene;
    }
  }
}

TEST(Docs, ThePlayersPagePlaysOnItsOwnScene) {
  Playing game(blocks_of("docs/players.md", "json").at(0));
  for (const std::string& block : blocks_of("docs/players.md", "jsonl")) {
    for (const std::string& command : lines(block)) game.must(command);
    game.run();
  }
}

TEST(Docs, EveryCommandIsAcceptedInTurn) {
  Playing game("{}");
  for (const std::string& block : blocks_of("docs/commands.md", "jsonl")) {
    for (const std::string& command : lines(block)) game.must(command);
  }
}

}  // namespace
}  // namespace tickwire::test
