tickwire_library(stream
  SOURCES box.cpp chain.cpp connection.cpp definitions.cpp event_log.cpp frame_encoder.cpp grid.cpp
          handshake.cpp headers.cpp messages.cpp mirror.cpp outbox.cpp pacer.cpp probe.cpp
          region_frames.cpp regions.cpp stream.cpp subscription.cpp view.cpp views.cpp
  PUBLIC tickwire::proto)
