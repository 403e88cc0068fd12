# Each *_fuzzer.cpp is one. scripts/fuzz builds them with the preset that instruments the rest of
# the code too.
if(NOT CLPROBE_SANITIZE MATCHES fuzzer)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *_fuzzer.cpp)
add_custom_target(fuzzers)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM fuzzer)
  add_executable(${fuzzer} ${source})
  target_link_libraries(${fuzzer} PRIVATE clprobe_core)
  target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${fuzzer})
endforeach()
