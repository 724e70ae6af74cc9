cmake_minimum_required(VERSION 3.20)
project(dress_up C)

find_package(marionet REQUIRED)
find_package(SDL2 REQUIRED)

add_executable(dress_up dress_up.c)
target_compile_features(dress_up PRIVATE c_std_11)
target_link_libraries(dress_up PRIVATE marionet::marionet $<TARGET_NAME_IF_EXISTS:SDL2::SDL2main> SDL2::SDL2)
