# scripts/fuzz builds these, with the flags that instrument the rest of the code too.
option(CLPROBE_FUZZ "Build the libFuzzer targets; needs Clang" OFF)
if(NOT CLPROBE_FUZZ)
  return()
endif()
if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
  message(FATAL_ERROR "CLPROBE_FUZZ needs Clang")
endif()

foreach(fuzzer import_fuzzer message_fuzzer)
  add_executable(${fuzzer} ${fuzzer}.cpp)
  target_link_libraries(${fuzzer} PRIVATE clprobe_core)
  target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
endforeach()
