cmake_minimum_required(VERSION 3.22)
project(clprobe VERSION 0.3.0 LANGUAGES CXX
        DESCRIPTION "Audits OpenCL devices by running kernels against what their drivers claim")

option(CLPROBE_TESTS "Build the tests" OFF)
option(CLPROBE_WERROR "Treat warnings as errors" OFF)
option(CLPROBE_UNITY "Compile each folder as one unit, which halves a whole build" ON)
set(CLPROBE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
set(CLPROBE_HEADERS "" CACHE PATH "For a cross build: one folder with every library's headers")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Dependencies.cmake)
include(cmake/Folders.cmake)

clprobe_precompile(clprobe_headers LINK clprobe_settings)
clprobe_precompile(clprobe_light_headers LINK clprobe_settings clprobe_light)
add_library(clprobe_core STATIC)
target_link_libraries(clprobe_core PUBLIC clprobe_settings)
foreach(folder model catalog system worker drivers audit rules import compare gate render explain
               redact repro kernel bench cases generator source fit fuzz recording replay)
  clprobe_folder(src/${folder})
endforeach()
include(cmake/Probes.cmake)
include(cmake/Watch.cmake)

clprobe_sources(cli_sources src/cli)
add_executable(clprobe ${cli_sources})
clprobe_unity(clprobe)
clprobe_reuse_headers(clprobe clprobe_light_headers)
target_link_libraries(clprobe PRIVATE clprobe_core clprobe_light)
if(WIN32)
  # Drivers compile on their caller's stack, which gets as much room as on Linux.
  target_link_options(clprobe PRIVATE LINKER:--stack,8388608)
else()
  # A driver may need a newer libstdc++ than the system's, and cannot load once that one is in.
  # Our copy must stay private too: a driver that binds to parts of it gets streams that print nothing.
  target_link_options(clprobe PRIVATE -static-libstdc++ -static-libgcc
    LINKER:--exclude-libs,libstdc++.a:libgcc_eh.a:libclprobe_core.a:libclprobe_fmt.a
    LINKER:--exclude-libs,libutf8proc.a:libminizip.a:libz.a)
endif()

include(cmake/Install.cmake)

if(CLPROBE_TESTS)
  enable_testing()
  if(WIN32)
    add_subdirectory(tests/windows)
  else()
    add_subdirectory(tests)
  endif()
endif()
