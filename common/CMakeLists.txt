# The maths, and the character mover that clients predict with. Physics uses nothing else of ours.
tickwire_library(common SOURCES mover/foresight.cpp mover/mover.cpp PUBLIC glm::glm)

add_subdirectory(text)
add_subdirectory(tls)
if(TICKWIRE_PROGRAMS)
  add_subdirectory(auth)
endif()
