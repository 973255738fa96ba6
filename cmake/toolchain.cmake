# Uses ccache and mold where they are installed.

find_program(CCACHE ccache)
if(CCACHE AND CMAKE_UNITY_BUILD)
  # Precompiled headers defeat ccache, so only the unity builds use it.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()
add_link_options(-Wl,--as-needed)
