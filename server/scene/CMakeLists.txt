find_package(TinyGLTF REQUIRED)

set(builtin_scene ${PROJECT_SOURCE_DIR}/examples/scenes/playground.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${builtin_scene})
file(READ ${builtin_scene} json)
file(CONFIGURE OUTPUT builtin_scene.hpp
     CONTENT "inline constexpr const char* kBuiltinScene = R\"json(@json@)json\";\n" @ONLY)

tickwire_library(scene
  SOURCES bodies.cpp data.cpp fields.cpp files.cpp game.cpp joints.cpp level.cpp load.cpp
          movers.cpp prefabs.cpp shapes.cpp
          gltf/accessors.cpp gltf/extras.cpp gltf/meshes.cpp gltf/model.cpp
  PUBLIC tickwire::physics tickwire::proto
  PRIVATE TinyGLTF::TinyGLTF fmt::fmt)
target_include_directories(tickwire_scene SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
tickwire_uses_rapidjson(gltf/model.cpp)
