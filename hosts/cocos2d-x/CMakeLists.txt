# Defines marionet::cocos2d-x. Add this folder after the engine, whose target `cocos2d` it uses.

cmake_minimum_required(VERSION 3.6)

if(NOT TARGET cocos2d)
  message(FATAL_ERROR "Marionet needs the engine's target `cocos2d`: add this folder after the engine's")
endif()

# In the C library's archive it lies one folder up. Android's and iOS's toolchains would look only in their SDKs.
if(NOT TARGET marionet::marionet)
  find_package(marionet 0.1 REQUIRED HINTS "${CMAKE_CURRENT_LIST_DIR}/.." NO_CMAKE_FIND_ROOT_PATH)
endif()

add_library(marionet_cocos2dx STATIC
  src/Batch.cpp
  src/Files.cpp
  src/Mesh.cpp
  src/Parts.cpp
  src/Shaders.cpp
  src/SkeletonAnimation.cpp
  src/SkeletonData.cpp
  src/Stage.cpp
  src/Textures.cpp
  src/Tracks.cpp
  src/dressing.cpp
  src/playback.cpp
  src/posing.cpp)
add_library(marionet::cocos2d-x ALIAS marionet_cocos2dx)
target_include_directories(marionet_cocos2dx PUBLIC include)
target_link_libraries(marionet_cocos2dx PUBLIC cocos2d marionet::marionet)
