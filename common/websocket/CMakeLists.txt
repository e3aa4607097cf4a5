find_package(wslay REQUIRED)

tickwire_library(websocket PRIVATE wslay)
