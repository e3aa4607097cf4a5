add_library(tickwire_schema STATIC scene.proto command.proto event.proto wire.proto)
protobuf_generate(TARGET tickwire_schema)
target_include_directories(tickwire_schema SYSTEM PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}>)
target_link_libraries(tickwire_schema PUBLIC protobuf::libprotobuf)

tickwire_library(proto
  SOURCES admin_token.cpp framing.cpp vectors.cpp
  PUBLIC tickwire_schema glm::glm)
