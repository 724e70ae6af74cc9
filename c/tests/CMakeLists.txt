# Run by `cargo xtask test-c` and `test-cross`, against the package that they lay out.

cmake_minimum_required(VERSION 3.20)
project(marionet_tests C CXX)

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
# Leaving fields out is how the header's structs are zeroed.
add_compile_options(-g -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror -Wno-missing-field-initializers)
if(WIN32)
  add_link_options(-static)
endif()

find_package(marionet 0.1 REQUIRED)
set(package "${marionet_DIR}/../../..")
set(fixtures "${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
enable_testing()

add_library(studio OBJECT check.c studio.c)
target_link_libraries(studio PRIVATE marionet::marionet)

add_executable(calls dress_up.c loading.c misuse.c output.c playback.c posing.c scenes.c sprites.c textures.c threads.c)
target_compile_definitions(calls PRIVATE VERSION="${marionet_VERSION}")
target_link_libraries(calls PRIVATE studio marionet::marionet pthread m)

add_executable(random_calls random_arguments.c random_calls.c)
target_link_libraries(random_calls PRIVATE studio marionet::shared m)

add_executable(wrapper wrapper.cpp)
target_link_libraries(wrapper PRIVATE studio marionet::shared)

foreach(test calls random_calls wrapper)
  add_test(NAME ${test} COMMAND ${test} WORKING_DIRECTORY "${fixtures}")
endforeach()
if(CMAKE_CROSSCOMPILING)
  set_tests_properties(random_calls PROPERTIES ENVIRONMENT SESSIONS=10)
  return()
endif()

# Threads that are still running at the end hold memory that looks possibly lost.
set(valgrind valgrind --quiet --error-exitcode=1 --leak-check=full
  --show-leak-kinds=definite,indirect --errors-for-leak-kinds=definite,indirect)
foreach(test calls random_calls wrapper)
  add_test(NAME ${test}_under_valgrind COMMAND ${valgrind} $<TARGET_FILE:${test}> WORKING_DIRECTORY "${fixtures}")
endforeach()
set_tests_properties(random_calls_under_valgrind PROPERTIES ENVIRONMENT SESSIONS=6)

# Many game engines are built this way.
add_library(without_exceptions OBJECT "${package}/include/marionet.hpp")
set_source_files_properties("${package}/include/marionet.hpp" PROPERTIES LANGUAGE CXX)
target_compile_options(without_exceptions PRIVATE -fno-exceptions -fno-rtti)

add_subdirectory("${package}/examples/sdl2" example)
set(picture "${CMAKE_CURRENT_BINARY_DIR}/example.bmp")
add_executable(example_picture example_picture.c)
target_compile_definitions(example_picture PRIVATE EXAMPLE_PICTURE="${picture}")
target_link_libraries(example_picture PRIVATE studio marionet::shared m)
add_test(NAME example COMMAND xvfb-run --auto-servernum $<TARGET_FILE:dress_up> "${package}/examples/art" "${picture}")
add_test(NAME example_picture COMMAND example_picture WORKING_DIRECTORY "${package}/examples/art")
set_tests_properties(example PROPERTIES FIXTURES_SETUP picture ENVIRONMENT "SDL_VIDEODRIVER=x11;SDL_RENDER_DRIVER=opengl")
set_tests_properties(example_picture PROPERTIES FIXTURES_REQUIRED picture)
