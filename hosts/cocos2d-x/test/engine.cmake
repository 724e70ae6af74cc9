# Stands in for a game's `cocos2d` target, with the engine that has been built in COCOS2DX_ROOT.

set(root "$ENV{COCOS2DX_ROOT}")
find_library(engine cocos2d PATHS "${root}/linux-build/lib" NO_DEFAULT_PATH NO_CACHE)
if(NOT engine OR NOT EXISTS "${root}/cocos/cocos2d.h")
  message(FATAL_ERROR "COCOS2DX_ROOT is \"${root}\", which must hold cocos/cocos2d.h and linux-build/lib/libcocos2d.a")
endif()
file(GLOB archives "${root}/linux-build/lib/*.a"
  "${root}/external/*/prebuilt/linux/*.a" "${root}/external/*/prebuilt/linux/64-bit/*.a")

find_package(PkgConfig REQUIRED)
pkg_check_modules(system REQUIRED fontconfig freetype2 gl glew glfw3 gtk+-3.0 libjpeg libpng x11 zlib)
# What the engine's own copy of GLFW needs, if it has one.
pkg_check_modules(windows QUIET xcursor xi xinerama xrandr xxf86vm)

add_library(cocos2d INTERFACE)
target_include_directories(cocos2d SYSTEM INTERFACE
  "${root}" "${root}/cocos" "${root}/cocos/editor-support" "${root}/cocos/platform"
  "${root}/external" "${root}/external/glfw3/include/linux")
target_compile_definitions(cocos2d INTERFACE LINUX COCOS2D_DEBUG=1)
target_link_libraries(cocos2d INTERFACE
  -Wl,--start-group ${archives} -Wl,--end-group ${system_LIBRARIES} ${windows_LIBRARIES} dl pthread)
# The engine's prebuilt archives are not position-independent.
target_link_options(cocos2d INTERFACE -no-pie)
