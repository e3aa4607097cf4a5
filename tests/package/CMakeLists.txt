# A sanitized library would not link into a plain program.
if(NOT PROJECT_IS_TOP_LEVEL OR TICKWIRE_SANITIZE)
  return()
endif()

foreach(way install deb fetch)
  add_test(NAME package.${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check ${way} ${PROJECT_BINARY_DIR})
  # Installing writes its list of files into the build folder.
  set_tests_properties(package.${way} PROPERTIES TIMEOUT 600 RESOURCE_LOCK install_manifest
                                                 SKIP_RETURN_CODE 77)
endforeach()
