add_library(tickwire_schema STATIC mover.proto scene.proto game.proto command.proto event.proto
                                   checkpoint.proto recording.proto wire.proto)
protobuf_generate(TARGET tickwire_schema)
target_include_directories(tickwire_schema SYSTEM PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}>)
target_link_libraries(tickwire_schema PUBLIC protobuf::libprotobuf)

tickwire_library(proto
  SOURCES admin_token.cpp foresight.cpp framing.cpp game_state.cpp secret.cpp shared_shape.cpp
          mover.cpp vectors.cpp
  PUBLIC tickwire_schema glm::glm)

# Messages as JSON.
find_package(RapidJSON REQUIRED)
target_sources(tickwire_proto PRIVATE input_error.cpp json_reader.cpp json_writer.cpp
                                      message_builder.cpp spelling.cpp)
target_link_libraries(tickwire_proto PRIVATE fmt::fmt)
tickwire_uses_rapidjson(json_reader.cpp)

# The packed snapshot encoding.
target_sources(tickwire_proto PRIVATE checksum.cpp
                                      packed/decoder.cpp packed/encoder.cpp packed/grid.cpp
                                      packed/rans.cpp packed/tables.cpp packed/track.cpp)

# TLS, for both ends.
target_sources(tickwire_proto PRIVATE tls.cpp)
target_link_libraries(tickwire_proto PRIVATE OpenSSL::SSL)
