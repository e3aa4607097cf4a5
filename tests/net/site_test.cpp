#include "net/http/site.hpp"

#include <sys/stat.h>

#include <gmock/gmock.h>

#include "common/text/input_error.hpp"
#include "net/http/origins.hpp"
#include "tests/support/temp_dir.hpp"

namespace tickwire::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::StartsWith;

/// The file's text, or else the status and the rest of the answer.
std::string get(const Site& site, std::string_view path) {
  auto found = site.open(path);
  if (auto* file = std::get_if<OpenFile>(&found)) {
    return {std::istreambuf_iterator(file->stream), {}};
  }
  const auto& response = std::get<HttpResponse>(found);
  return std::to_string(response.status) + " " + response.location + response.body;
}

struct Folders : testing::Test {
  Folders() {
    for (const char* name : {"game/sub", "game/.git", "game-private", "viewer/tickwire"}) {
      fs::create_directories(root.path() / name);
    }
    for (const char* name :
         {"game/index.html", "game/a b.JS", "game/sub/index.html", "game/.env", "game/.git/config",
          "game-private/key", "viewer/index.html", "viewer/tickwire/client.js"}) {
      root.write(name, name);
    }
  }

  TempDir root;
  fs::path game = root.path() / "game";
  fs::path viewer = root.path() / "viewer";
};

TEST_F(Folders, AreSearchedTheUsersFirst) {
  const Site site(game / "", viewer);
  EXPECT_EQ(get(site, "/"), "game/index.html");
  EXPECT_EQ(get(site, "/a%20b.JS"), "game/a b.JS");
  EXPECT_THAT(std::get<OpenFile>(site.open("/a%20b.JS")).content_type,
              StartsWith("text/javascript"));
  EXPECT_EQ(get(site, "/tickwire/client.js"), "viewer/tickwire/client.js");
  EXPECT_EQ(get(site, "/sub/"), "game/sub/index.html");
  EXPECT_EQ(get(site, "//sub"), "302 ./sub/");
  EXPECT_THAT(get(site, "/tickwire/"), StartsWith("404"));
  EXPECT_EQ(get(Site("", viewer), "/"), "viewer/index.html");
}

TEST_F(Folders, GiveNothingHiddenOrOutside) {
  fs::create_symlink("../game-private/key", game / "key");
  fs::create_directory_symlink("..", game / "up");
  fs::create_symlink(".env", game / "env");
  fs::create_symlink("sub/index.html", game / "inside");
  mkfifo((game / "pipe").c_str(), 0600);
  const Site site(game, viewer);
  EXPECT_EQ(get(site, "/inside"), "game/sub/index.html");
  for (const std::string& path : std::vector<std::string>{
           "/../game-private/key", "/%2e%2E/game-private/key", "/sub/..%2f..%2fgame-private/key",
           "/key", "/up/game-private/key", "/.env", "/env", "/%2egit/config", "/pipe",
           "/" + (root.path() / "game-private/key").string(), "/" + std::string(5000, 'x')}) {
    EXPECT_THAT(get(site, path), StartsWith("404")) << path;
  }
  for (const char* path : {"/index.html%00", "/%", "/%4", "/%zz", "index.html", ""}) {
    EXPECT_THAT(get(site, path), StartsWith("400")) << path;
  }
}

TEST_F(Folders, AreNamedWhenMissing) {
  const Site site("", root.path() / "unbuilt");
  EXPECT_THAT(get(site, "/"), StartsWith("503 this server was built without the viewer"));
  EXPECT_THAT(get(site, "/tickwire/client.js"), StartsWith("503"));
  EXPECT_THAT(get(site, "/other"), StartsWith("404"));
  EXPECT_THAT([&] { Site(game / "index.html", viewer); },
              testing::ThrowsMessage<InputError>(HasSubstr("must be a folder")));
}

TEST(OriginPolicy, AllowsOwnLocalAndNamedPages) {
  const OriginPolicy policy({"HTTPS://Game.Example:443/"}, false);
  for (const char* origin : {"", "http://box:7778", "https://game.example", "http://localhost:5173",
                             "http://127.0.0.1", "http://[::1]:3000", "http://app.localhost"}) {
    EXPECT_TRUE(policy.allows_origin(origin, "Box:7778")) << origin;
  }
  for (const char* origin : {"null", "http://box:8000", "http://game.example", "localhost",
                             "http://localhost.example", "http://127.0.0.1.example"}) {
    EXPECT_FALSE(policy.allows_origin(origin, "box:7778")) << origin;
  }
  EXPECT_TRUE(OriginPolicy({"*"}, false).allows_origin("https://any.example", "box"));
}

TEST(OriginPolicy, RefusesForeignHostNamesOnLoopbackOnly) {
  const OriginPolicy policy({"https://game.example"}, true);
  for (const char* host : {"", "LocalHost:7778", "127.0.0.1:7778", "[::1]:7778", "game.example"}) {
    EXPECT_TRUE(policy.allows_host(host)) << host;
  }
  EXPECT_FALSE(policy.allows_host("other.example:7778"));
  EXPECT_TRUE(OriginPolicy({}, false).allows_host("other.example:7778"));
}

TEST(OriginPolicy, AllowsAppsAndEveryHostBelowAStar) {
  const OriginPolicy policy({"file://", "app://.", "https://*.Itch.zone/", "http://*.lan:8080"},
                            true);
  for (const char* origin :
       {"file://", "app://.", "https://html.itch.zone", "https://a.b.itch.zone",
        "http://box.lan:8080", "capacitor://localhost"}) {
    EXPECT_TRUE(policy.allows_origin(origin, "box")) << origin;
  }
  for (const char* origin :
       {"null", "https://itch.zone", "https://.itch.zone", "https://twitch.zone",
        "http://html.itch.zone", "https://html.itch.zone:8443", "https://a.itch.zone.example",
        "https://other.example/.itch.zone", "http://box.lan", "file://host"}) {
    EXPECT_FALSE(policy.allows_origin(origin, "box")) << origin;
  }
  EXPECT_TRUE(policy.allows_host("html.itch.zone:443"));
  EXPECT_FALSE(policy.allows_host("twitch.zone"));
  EXPECT_TRUE(OriginPolicy({"file:///"}, true).allows_origin("file://", "box"));
}

TEST(OriginPolicy, RefusesWhatNoBrowserWouldSend) {
  for (const char* origin : {"game.example", "https://game.example/play", "https://", "https://*",
                             "https://*.", "https://a*.example", "https://a.*.example",
                             "*://a.example", "*.example", "file:///index.html"}) {
    EXPECT_THROW(OriginPolicy({origin}, true), InputError) << origin;
  }
}

}  // namespace
}  // namespace tickwire::test
