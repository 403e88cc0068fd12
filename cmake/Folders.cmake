# A new source file needs no build change: each folder is globbed. A folder is compiled as one unit,
# or without CLPROBE_UNITY file by file, over a precompiled header of what most files include.

# These folders compute references, check buffers or read large files. The others spend their time
# waiting for drivers, so a release build gives them -O1, which compiles a fifth faster.
set(CLPROBE_BUSY_FOLDERS "^(probes|src/(cases|generator|import|model|recording|replay|source|worker))$")
add_library(clprobe_light INTERFACE)
target_compile_options(clprobe_light INTERFACE $<$<CONFIG:Release>:-O1>)

# Sets `out` to the sources under `folder`, less those for another operating system.
function(clprobe_sources out folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  if(WIN32)
    list(FILTER sources EXCLUDE REGEX "_posix\\.cpp$")
  else()
    list(FILTER sources EXCLUDE REGEX "_windows\\.cpp$")
  endif()
  set(${out} ${sources} PARENT_SCOPE)
endfunction()

# Defines `target`, which precompiles the common headers and any HEADERS, with the flags of LINK.
function(clprobe_precompile target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;LINK")
  # With whole folders, only GCC has been seen to gain.
  if(CMAKE_DISABLE_PRECOMPILE_HEADERS OR (CLPROBE_UNITY AND NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU))
    return()
  endif()
  set(source ${PROJECT_BINARY_DIR}/generated/${target}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "")
  add_library(${target} OBJECT ${source})
  target_link_libraries(${target} PRIVATE ${arg_LINK})
  foreach(header algorithm array chrono filesystem fmt/format.h functional map memory optional set span
                 stdexcept string variant vector ${arg_HEADERS})
    target_precompile_headers(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<${header}$<ANGLE-R>>")
  endforeach()
endfunction()

function(clprobe_reuse_headers target from)
  if(TARGET ${from})
    target_precompile_headers(${target} REUSE_FROM ${from})
  endif()
endfunction()

function(clprobe_unity target)
  if(NOT CLPROBE_UNITY)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  # The macros of <windows.h> would reach the rest of the folder.
  get_target_property(apart ${target} SOURCES)
  list(FILTER apart INCLUDE REGEX "_windows\\.cpp$")
  set_source_files_properties(${apart} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  # GCC takes an included source for a header, and warns of the unnamed namespaces in it.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

# Compiles `folder` into clprobe_core, or into INTO with the precompiled HEADERS and the flags of LINK.
function(clprobe_folder folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "INTO;HEADERS" LINK)
  if(NOT arg_INTO)
    set(arg_INTO clprobe_core)
    set(arg_HEADERS clprobe_headers)
    if(NOT folder MATCHES "${CLPROBE_BUSY_FOLDERS}")
      set(arg_HEADERS clprobe_light_headers)
      set(arg_LINK clprobe_light)
    endif()
  endif()
  clprobe_sources(sources ${folder})
  if(NOT sources)
    return()
  endif()
  string(MAKE_C_IDENTIFIER ${folder} name)
  add_library(${name} OBJECT ${sources})
  clprobe_unity(${name})
  clprobe_reuse_headers(${name} ${arg_HEADERS})
  target_link_libraries(${name} PRIVATE clprobe_settings ${arg_LINK})
  target_sources(${arg_INTO} PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

# Makes the files that match the patterns available through embedded_file().
function(clprobe_embed)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
  set(output ${PROJECT_BINARY_DIR}/generated/embedded.cpp)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${output} "-DFILES=${files}"
            -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${files} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    VERBATIM)
  target_sources(clprobe_core PRIVATE ${output})
endfunction()
