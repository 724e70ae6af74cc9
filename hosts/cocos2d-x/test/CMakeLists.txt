# Run by `cargo xtask test-hosts cocos2d-x`. MARIONET_PACKAGE is the C library's archive, unpacked, and
# MARIONET_PROGRAM is `marionet`.

cmake_minimum_required(VERSION 3.21)
project(marionet_cocos2dx_tests C CXX)

set(CMAKE_CXX_STANDARD 11)
add_compile_options(-Wall -Wextra -Wshadow -Werror)
include(engine.cmake)

# As the manual has it.
add_subdirectory("${MARIONET_PACKAGE}/cocos2d-x" marionet)

# The manual's C++ blocks, in order, become the body of a test.
set(manual "${CMAKE_CURRENT_SOURCE_DIR}/../../../docs/cocos2d-x.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${manual}")
file(READ "${manual}" rest)
set(snippets "")
while(rest MATCHES "```cpp\n([^`]*)```(.*)")
  string(APPEND snippets "${CMAKE_MATCH_1}")
  set(rest "${CMAKE_MATCH_2}")
endwhile()
string(REGEX REPLACE "#include [^\n]*" "" snippets "${snippets}")
file(CONFIGURE OUTPUT manual.inc CONTENT "@snippets@" @ONLY)

add_executable(in_engine
  "${MARIONET_PACKAGE}/cocos2d-x/example/Wardrobe.cpp"
  drawing.cpp dressing.cpp examples.cpp files.cpp game.cpp lifetime.cpp pack.cpp painter.cpp pictures.cpp playback.cpp
  spine.cpp)
target_include_directories(in_engine PRIVATE "${MARIONET_PACKAGE}/cocos2d-x/example" "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(in_engine PRIVATE PROGRAM="${MARIONET_PROGRAM}"
  ART="${MARIONET_PACKAGE}/examples/art" FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
target_precompile_headers(in_engine PRIVATE <cocos2d.h>)
target_link_libraries(in_engine PRIVATE marionet::cocos2d-x)

enable_testing()
add_test(NAME in_engine COMMAND xvfb-run --auto-servernum "--server-args=-screen 0 640x480x24" $<TARGET_FILE:in_engine>)
# Blocks in the allocator's caches would count as in use.
set_tests_properties(in_engine PROPERTIES ENVIRONMENT GLIBC_TUNABLES=glibc.malloc.tcache_count=0)
