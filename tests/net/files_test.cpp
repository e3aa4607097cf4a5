// How files are sent: ranges, preconditions and compression.
#include <utime.h>

#include <random>

#include <gmock/gmock.h>
#include <zlib.h>

#include "net/http/gzip_cache.hpp"
#include "tests/net/running_server.hpp"
#include "tests/support/temp_dir.hpp"

namespace tickwire::test {
namespace {

using namespace std::chrono_literals;

// This is the date of RFC 9110's examples.
constexpr std::time_t kFileTime = 784'111'777;
constexpr const char* kFileDate = "Sun, 06 Nov 1994 08:49:37 GMT";

struct FileAnswer {
  [[nodiscard]] int status() const { return std::stoi(text.substr(9, 3)); }
  [[nodiscard]] std::string body() const { return text.substr(text.find("\r\n\r\n") + 4); }
  std::string operator[](const std::string& field) const {
    const std::size_t line = text.find("\r\n" + field + ": ");
    if (line > text.find("\r\n\r\n")) return "";
    const std::size_t value = line + field.size() + 4;
    return text.substr(value, text.find('\r', value) - value);
  }

  std::string text;
};

std::string random_bytes(std::size_t size, unsigned alphabet) {
  std::mt19937 random(size);
  std::string bytes(size, 0);
  for (char& byte : bytes) byte = static_cast<char>('a' + random() % alphabet);
  return bytes;
}

struct Files : testing::Test {
  Files() {
    const utimbuf times{kFileTime, kFileTime};
    utime(folder.write("song.ogg", "0123456789").c_str(), &times);
    folder.write("game.js", script);
  }

  FileAnswer get(const std::string& path, const std::string& fields = "A: b",
                 const std::string& method = "GET") const {
    return {http_exchange(running.server.http_port(),
                          method + " " + path + " HTTP/1.0\r\n" + fields + "\r\n\r\n")};
  }

  std::string gunzip(const std::string& packed) const {
    gzFile file = gzopen(folder.write("packed", packed).c_str(), "rb");
    std::string plain(1 << 20, 0);
    plain.resize(gzread(file, plain.data(), plain.size()));
    EXPECT_FALSE(gzdirect(file));
    EXPECT_EQ(gzclose(file), Z_OK);
    return plain;
  }

  OpenFile open(const std::string& name, const std::string& text) const {
    folder.write(name, text);
    return std::get<OpenFile>(Site(folder.path(), "").open("/" + name));
  }

  TempDir folder;
  std::string script = random_bytes(300'000, 16);
  RunningServer running{3, 1, [&](Service& service) {
                          service.web.user_folder = folder.path();
                          service.http = [](std::string_view) { return std::nullopt; };
                        }};
};

TEST_F(Files, AreSentInTheRangeThatIsAskedFor) {
  const std::vector<std::tuple<std::string, int, std::string, std::string>> cases{
      {"bytes=0-0", 206, "bytes 0-0/10", "0"},
      {"bytes=2-4", 206, "bytes 2-4/10", "234"},
      {"BYTES= 7- ,", 206, "bytes 7-9/10", "789"},
      {"bytes=8-99999999999999999999999", 206, "bytes 8-9/10", "89"},
      {"bytes=-2", 206, "bytes 8-9/10", "89"},
      {"bytes=-50", 206, "bytes 0-9/10", "0123456789"},
      {"bytes=10-", 416, "bytes */10", ""},
      {"bytes=99999999999999999999999-", 416, "bytes */10", ""},
      {"bytes=-0", 416, "bytes */10", ""}};
  for (const auto& [range, status, content_range, body] : cases) {
    const FileAnswer answer = get("/song.ogg", "Range: " + range);
    EXPECT_EQ(std::tuple(answer.status(), answer["Content-Range"], answer.body()),
              std::tuple(status, content_range, body))
        << range;
    EXPECT_EQ(answer["Content-Length"], std::to_string(body.size()));
  }
  EXPECT_EQ(get("/game.js", "Range: bytes=70001-270000\r\nAccept-Encoding: gzip").body(),
            script.substr(70'001, 200'000));
}

TEST_F(Files, AreSentWholeForARangeThatMayBeIgnored) {
  for (const std::string range : {"bytes=4-2", "bytes=", "bytes=-", "bytes=3", "bytes=a-",
                                  "bytes=--1", "bytes=1-2-", "bytes=0-1,4-5", "lines=1-2"}) {
    const FileAnswer answer = get("/song.ogg", "Range: " + range);
    EXPECT_EQ(std::pair(answer.status(), answer.body().size()), std::pair(200, 10UL)) << range;
    EXPECT_EQ(answer["Accept-Ranges"], "bytes");
  }
  EXPECT_EQ(get("/song.ogg", "Range: bytes=1-2", "HEAD")["Content-Length"], "10");
  folder.write("empty", "");
  EXPECT_EQ(get("/empty", "Range: bytes=-1").status(), 200);
  EXPECT_EQ(get("/empty", "Range: bytes=0-").status(), 416);
}

TEST_F(Files, MeetPreconditionsInTheOrderOfTheStandard) {
  const std::string tag = get("/song.ogg")["ETag"];
  const std::string date = kFileDate;
  const std::string earlier = "Sun, 06 Nov 1994 08:49:36 GMT";
  const std::string range = "Range: bytes=1-\r\n";
  EXPECT_EQ(get("/song.ogg")["Last-Modified"], date);
  const std::vector<std::pair<std::string, int>> cases{
      {"If-None-Match: " + tag, 304},
      {"If-None-Match: W/" + tag, 304},
      {"If-None-Match: \"a,b\" ,W/" + tag + ", \"c\"", 304},
      {"If-None-Match: \"a\"\r\nIf-None-Match: " + tag, 304},
      {"If-None-Match: *", 304},
      {"If-None-Match: \"a\"\r\nIf-Modified-Since: " + date, 200},
      {"If-Modified-Since: " + date, 304},
      {"If-Modified-Since: Sunday, 06-Nov-94 08:49:37 GMT", 304},
      {"If-Modified-Since: Sun Nov  6 08:49:37 1994", 304},
      {"If-Modified-Since: " + earlier, 200},
      {"If-Modified-Since: tomorrow", 200},
      {"If-Match: \"a\", " + tag, 200},
      {"If-Match: W/" + tag, 412},
      {"If-Unmodified-Since: " + date, 200},
      {"If-Unmodified-Since: " + earlier, 412},
      {range + "If-None-Match: " + tag, 304},
      {range + "If-Range: " + tag, 206},
      {range + "If-Range: " + date, 206},
      {range + "If-Range: W/" + tag, 200},
      {range + "If-Range: " + earlier, 200}};
  for (const auto& [fields, status] : cases) {
    const FileAnswer answer = get("/song.ogg", fields);
    EXPECT_EQ(answer.status(), status) << fields;
    EXPECT_EQ(answer.body().empty(), status > 300) << fields;
  }
}

TEST_F(Files, AndRefusalsBearTheDate) {
  for (const char* path : {"/song.ogg", "/missing"}) {
    std::tm date{};
    const std::time_t before = std::time(nullptr);
    ASSERT_TRUE(strptime(get(path)["Date"].c_str(), "%a, %d %b %Y %H:%M:%S GMT", &date));
    EXPECT_GE(timegm(&date), before);
    EXPECT_LE(timegm(&date), std::time(nullptr));
  }
}

TEST_F(Files, AreCompressedForThoseWhoAcceptIt) {
  for (const std::string codings : {"gzip, deflate, br", "br;q=1.0, GZIP ; q=0.5", "*"}) {
    const FileAnswer answer = get("/game.js", "Accept-Encoding: " + codings);
    EXPECT_EQ(answer["Content-Encoding"], "gzip") << codings;
    EXPECT_LT(answer.body().size(), script.size() * 0.6);
    EXPECT_EQ(gunzip(answer.body()), script);
    EXPECT_THAT(answer["Vary"], testing::HasSubstr("Accept-Encoding"));
  }
  for (const std::string codings : {"", "identity", "br", "gzip;q=0", "*, gzip;q=0.00", ";=,\""}) {
    EXPECT_EQ(get("/game.js", "Accept-Encoding: " + codings).body(), script) << codings;
  }
  folder.write("noise.bin", random_bytes(100'000, 256));
  EXPECT_EQ(get("/noise.bin", "Accept-Encoding: gzip").body(), random_bytes(100'000, 256));
}

TEST_F(Files, HaveATagForEachEncodingAndShowAnEditAtOnce) {
  const std::string gzip = "Accept-Encoding: gzip";
  const std::string known = "If-None-Match: " + get("/game.js", gzip)["ETag"];
  EXPECT_EQ(get("/game.js", gzip + "\r\n" + known).status(), 304);
  EXPECT_EQ(get("/game.js", known).status(), 200);
  EXPECT_EQ(get("/game.js", gzip, "HEAD")["Content-Length"],
            std::to_string(get("/game.js", gzip).body().size()));
  folder.write("game.js", script + "edit");
  EXPECT_EQ(gunzip(get("/game.js", gzip + "\r\n" + known).body()), script + "edit");
}

TEST_F(Files, AreCompressedOnceEachThoughTheCacheIsFull) {
  GzipCache cache(500'000);
  std::array files{open("a.js", script), open("b.js", script), open("c.js", script)};
  int compressions = 0;
  const auto ask = [&](OpenFile& file, std::chrono::minutes time) {
    if (cache.reserve(file, GzipCache::TimePoint(time))) {
      EXPECT_FALSE(cache.reserve(file, GzipCache::TimePoint(time))) << "while it is being made";
      cache.store(file, GzipCache::compress(file));
      ++compressions;
    }
    return cache.find(file) != nullptr;
  };
  for (auto time = 0min; time < 60min; ++time) {
    for (OpenFile& file : files) EXPECT_EQ(ask(file, time), &file != &files[2]);
  }
  EXPECT_EQ(compressions, 2);
  EXPECT_TRUE(ask(files[2], 80min)) << "the others are no longer in use";
}

}  // namespace
}  // namespace tickwire::test
