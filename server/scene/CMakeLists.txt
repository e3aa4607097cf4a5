find_package(TinyGLTF REQUIRED)

tickwire_library(scene
  PUBLIC tickwire::physics tickwire::proto
  PRIVATE TinyGLTF::TinyGLTF fmt::fmt)
tickwire_uses_rapidjson(gltf/model.cpp)
