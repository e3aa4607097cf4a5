#include "ops/cpu_quota.hpp"

#include <map>

#include <gtest/gtest.h>

#include "tests/support/temp_dir.hpp"

namespace tickwire::test {
namespace {

using Files = std::map<std::string, std::string>;

template <class Reader>
auto read_with(const Files& files, Reader read) {
  const TempDir root;
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((root.path() / name).parent_path());
    root.write(name, text);
  }
  return read(root.path());
}

std::optional<double> quota_with(const Files& files) { return read_with(files, cpu_quota); }

TEST(CpuThrottling, IsThatOfTheGroupWithTheLimitInEitherVersion) {
  for (const Files& files :
       {Files{{"proc/self/cgroup", "0::/pod/app\n"},
              {"sys/fs/cgroup/pod/cpu.max", "50000 100000\n"},
              {"sys/fs/cgroup/pod/cpu.stat",
               "nr_periods 90\nnr_throttled 7\nthrottled_usec 250000\n"},
              {"sys/fs/cgroup/pod/app/cpu.stat", "nr_throttled 0\nthrottled_usec 0\n"}},
        Files{{"proc/self/cgroup", "4:cpu:/docker/a\n"},
              {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n"},
              {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"},
              {"sys/fs/cgroup/cpu/cpu.stat", "nr_throttled 7\nthrottled_time 250000000\n"}}}) {
    const Throttling throttling = read_with(files, cpu_throttling);
    EXPECT_EQ(throttling.periods, 7);
    EXPECT_EQ(throttling.seconds, 0.25);
  }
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
