tickwire_test(lobby
  SOURCES players_test.cpp rooms_test.cpp virtual_lobby.cpp
  LINK tickwire::lobby tickwire::room tickwire::test_fakes)
