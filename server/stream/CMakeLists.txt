tickwire_library(stream
  SOURCES connection.cpp event_log.cpp frame_encoder.cpp handshake.cpp headers.cpp messages.cpp
          mirror.cpp outbox.cpp stream.cpp
  PUBLIC tickwire::proto)
