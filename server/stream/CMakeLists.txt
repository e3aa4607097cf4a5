tickwire_library(stream
  SOURCES chain.cpp connection.cpp definitions.cpp event_log.cpp frame_encoder.cpp handshake.cpp
          headers.cpp messages.cpp mirror.cpp outbox.cpp pacer.cpp stream.cpp
  PUBLIC tickwire::proto)
