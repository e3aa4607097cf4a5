#include "app/admin_token.hpp"

#include <cstdlib>

#include <gtest/gtest.h>

#include "common/auth/admin_token.hpp"
#include "tests/support/temp_dir.hpp"

namespace tickwire::test {
namespace {

namespace fs = std::filesystem;

class AdminTokens : public testing::Test {
 protected:
  AdminTokens() {
    setenv("HOME", home.path().c_str(), 1);
    unsetenv("XDG_STATE_HOME");
    setenv("TICKWIRE_ADMIN_TOKEN", "", 1);
  }

  TempDir home;
};

TEST_F(AdminTokens, ComeFromTheEnvironmentAndThenLeaveNoFile) {
  setenv("TICKWIRE_ADMIN_TOKEN", "given", 1);
  const AdminToken token(7777);
  EXPECT_EQ(token.value(), "given");
  EXPECT_TRUE(fs::is_empty(home.path()));
}

TEST_F(AdminTokens, AreOtherwiseMadeForEachPortAndKeptInAPrivateFileUntilTheEnd) {
  const fs::path file = home.path() / ".local/state/tickwire/admin-7777.token";
  {
    const AdminToken token(7777);
    const AdminToken other(8888);
    EXPECT_EQ(token.value().value_or("").size(), 32);
    EXPECT_NE(token.value(), other.value());
    EXPECT_EQ(admin_token_from_file(7777), token.value());
    EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  }
  EXPECT_FALSE(fs::exists(file));
}

TEST_F(AdminTokens, ReplaceALeftoverLinkWithoutWritingThroughIt) {
  const fs::path target = home.write("notes.txt", "notes");
  fs::create_directories(admin_token_path(7777).parent_path());
  fs::create_symlink(target, admin_token_path(7777));
  const AdminToken token(7777);
  EXPECT_EQ(admin_token_from_file(7777), token.value());
  EXPECT_EQ(read_text(target), "notes");
}

TEST_F(AdminTokens, AreMissingWhereNoFileCanBeWritten) {
  setenv("XDG_STATE_HOME", home.write("not-a-folder", "").c_str(), 1);
  EXPECT_EQ(AdminToken(7777).value(), std::nullopt);
  unsetenv("XDG_STATE_HOME");
  unsetenv("HOME");
  EXPECT_EQ(AdminToken(7777).value(), std::nullopt);
}

}  // namespace
}  // namespace tickwire::test
