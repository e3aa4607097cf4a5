tickwire_library(stream
  SOURCES connection.cpp frame_encoder.cpp handshake.cpp messages.cpp mirror.cpp outbox.cpp stream.cpp
  PUBLIC tickwire::proto)
