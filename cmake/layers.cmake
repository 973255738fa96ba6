# Gives `target` the project's include path, warnings and precompiled headers.
function(skep_configure target)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
  target_precompile_headers(${target} REUSE_FROM skep_precompiled)
endfunction()

# Makes the library skep_<name> from the .cc files under the current folder.
# The remaining arguments go to target_link_libraries.
function(skep_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
  add_library(skep_${name} STATIC ${sources})
  skep_configure(skep_${name})
  target_link_libraries(skep_${name} ${ARGN})
  set_property(GLOBAL APPEND PROPERTY SKEP_LAYERS skep_${name})
endfunction()

# Lets the sources of `target` include the text of `files` as one string literal, from "<name>.inc".
function(skep_embed target name)
  set(text "")
  foreach(path IN LISTS ARGN)
    file(READ ${path} content)
    string(APPEND text "${content}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  endforeach()
  file(CONFIGURE OUTPUT embedded/${name}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()
