tickwire_library(room
  PUBLIC tickwire::scene
  PRIVATE Boost::headers fmt::fmt)
