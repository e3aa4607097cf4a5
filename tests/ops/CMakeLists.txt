tickwire_test(ops
  SOURCES admin_token_test.cpp cpu_quota_test.cpp logging_test.cpp monitor_test.cpp stopping_test.cpp
  LINK tickwire::ops tickwire::test_sockets tickwire::test_support spdlog::spdlog)
