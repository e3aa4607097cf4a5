# Compiles to WebAssembly with the packages of the group `wasm` in scripts/packages.txt.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_SYSTEM_PREFIX_PATH /usr)
set(WASI ON)

set(CMAKE_CXX_COMPILER clang++-16)
set(CMAKE_CXX_COMPILER_TARGET wasm32-wasi)
set(CMAKE_CXX_FLAGS_INIT "-msimd128 -isystem /usr/include/wasm32-wasi/c++/v1")
# The stack lies below the data, so that running out of it traps and overwrites nothing.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-stdlib=libc++ -Wl,--strip-all,--stack-first,-z,stack-size=1048576")
# GNU ar cannot index these objects. The linker takes them all, and drops what is not used.
# Without -O0, Clang would also run any wasm-opt that is on the PATH, which refuses exceptions.
set(CMAKE_CXX_LINK_EXECUTABLE "<CMAKE_CXX_COMPILER> <FLAGS> <LINK_FLAGS> -O0 <OBJECTS> -o <TARGET> \
-Wl,--whole-archive <LINK_LIBRARIES> -Wl,--no-whole-archive")
set(CMAKE_EXECUTABLE_SUFFIX_CXX .wasm)
