tickwire_test(firing_range
  SOURCES firing_range_test.cpp ${PROJECT_SOURCE_DIR}/server/app/offline/firing_range.cpp
  LINK tickwire::scene)
