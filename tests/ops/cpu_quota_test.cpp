#include "ops/cpu_quota.hpp"

#include <map>

#include <gtest/gtest.h>

#include "tests/support/temp_dir.hpp"

namespace tickwire::test {
namespace {

std::optional<double> quota_with(const std::map<std::string, std::string>& files) {
  const TempDir root;
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((root.path() / name).parent_path());
    root.write(name, text);
  }
  return cpu_quota(root.path());
}

TEST(CpuQuota, IsTheTightestOfAGroupAndThoseAbove) {
  EXPECT_EQ(quota_with({{"proc/self/cgroup", "0::/pod/app\n"},
                        {"sys/fs/cgroup/cpu.max", "800000 100000\n"},
                        {"sys/fs/cgroup/pod/cpu.max", "150000 100000\n"},
                        {"sys/fs/cgroup/pod/app/cpu.max", "max 100000\n"}}),
            1.5);
}

TEST(CpuQuota, IsFoundWhereAContainerSeesOnlyItsOwnGroupOfVersionOne) {
  EXPECT_EQ(quota_with({{"proc/self/cgroup", "5:memory:/docker/a\n4:cpu,cpuacct:/docker/a\n"},
                        {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n"},
                        {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"}}),
            0.5);
}

TEST(CpuQuota, IsNoneWithoutALimit) {
  EXPECT_FALSE(quota_with({}));
  EXPECT_FALSE(quota_with({{"proc/self/cgroup", "1:cpu:/\n"},
                           {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"},
                           {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}}));
}

}  // namespace
}  // namespace tickwire::test
