# Defines marionet::marionet, the static library, and marionet::shared where there is a shared one.

if(TARGET marionet::marionet)
  return()
endif()

get_filename_component(_marionet "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(marionet::marionet STATIC IMPORTED)
set_target_properties(marionet::marionet PROPERTIES
  IMPORTED_LOCATION "${_marionet}/lib/libmarionet_c.a"
  INTERFACE_INCLUDE_DIRECTORIES "${_marionet}/include"
  INTERFACE_LINK_LIBRARIES "@SYSTEM_LIBRARIES@")

if(EXISTS "${_marionet}/lib/libmarionet_c.so")
  add_library(marionet::shared SHARED IMPORTED)
  set_target_properties(marionet::shared PROPERTIES
    IMPORTED_LOCATION "${_marionet}/lib/libmarionet_c.so"
    IMPORTED_SONAME libmarionet_c.so
    INTERFACE_INCLUDE_DIRECTORIES "${_marionet}/include")
elseif(EXISTS "${_marionet}/bin/marionet_c.dll")
  add_library(marionet::shared SHARED IMPORTED)
  set_target_properties(marionet::shared PROPERTIES
    IMPORTED_LOCATION "${_marionet}/bin/marionet_c.dll"
    IMPORTED_IMPLIB "${_marionet}/lib/libmarionet_c.dll.a"
    INTERFACE_INCLUDE_DIRECTORIES "${_marionet}/include")
endif()

unset(_marionet)
