# Generates the Thrift structs, and tables that describe the service in place of Thrift's own
# service code, which is slow to compile and cannot stream replies or tell null from empty.

file(GLOB idl_files CONFIGURE_DEPENDS *.thrift)
set(out ${CMAKE_BINARY_DIR}/generated/idl)
set(sources ${out}/methods.cpp)
set(headers ${out}/methods.h)
foreach(path IN LISTS idl_files)
  get_filename_component(name ${path} NAME_WE)
  if(NOT name STREQUAL metastore)
    list(APPEND sources ${out}/${name}_types.cpp)
    list(APPEND headers ${out}/${name}_types.h)
  endif()
endforeach()

set(generator ${PROJECT_SOURCE_DIR}/tools/generate_idl.py)
add_custom_command(
  OUTPUT ${sources} ${headers}
  COMMAND Python3::Interpreter ${generator} ${THRIFT_COMPILER}
          ${CMAKE_CURRENT_SOURCE_DIR}/metastore.thrift ${out}
  DEPENDS ${idl_files} ${generator}
  COMMENT "Generating code from the IDL")
add_custom_target(skep_generated DEPENDS ${sources} ${headers})

add_library(skep_idl STATIC ${sources})
add_dependencies(skep_idl skep_generated)
target_include_directories(skep_idl SYSTEM PUBLIC ${CMAKE_BINARY_DIR}/generated)
target_include_directories(skep_idl PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(skep_idl PUBLIC PkgConfig::thrift Boost::headers)
set_target_properties(skep_idl PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 5)

file(CONFIGURE OUTPUT precompiled.cc CONTENT "")
add_library(skep_precompiled OBJECT ${CMAKE_CURRENT_BINARY_DIR}/precompiled.cc)
add_dependencies(skep_precompiled skep_generated)
target_link_libraries(skep_precompiled PRIVATE skep_idl fmt::fmt)
target_precompile_headers(
  skep_precompiled PRIVATE <algorithm> <chrono> <functional> <map> <mutex> <optional> <set> <span>
  <unordered_map> <variant> <fmt/format.h> <idl/requests_types.h> <idl/transactions_types.h>
  <idl/privileges_types.h>)
