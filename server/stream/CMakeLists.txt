tickwire_library(stream
  PUBLIC tickwire::auth tickwire::proto)
