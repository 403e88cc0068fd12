# Defines clprobe_settings: the flags and libraries of every target.
#
# Every library is header-only or static, so that the executable needs nothing but libc. The targets
# of fmt, spdlog and toml++ can link shared libraries, so only their headers are taken.

include(${CMAKE_CURRENT_LIST_DIR}/Libraries.cmake)

add_library(clprobe_fmt STATIC ${CMAKE_CURRENT_LIST_DIR}/fmt.cpp)
set_target_properties(clprobe_fmt PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_library(clprobe_settings INTERFACE)
target_include_directories(clprobe_settings INTERFACE
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/probes)
target_include_directories(clprobe_settings SYSTEM INTERFACE ${CLPROBE_OPENCL_INCLUDE}
  ${CLPROBE_XXHASH_INCLUDE} ${CLPROBE_UTF8PROC_INCLUDE} ${CLPROBE_MINIZIP_INCLUDE} ${CLPROBE_Z_INCLUDE})
target_link_libraries(clprobe_settings INTERFACE
  Threads::Threads ${CMAKE_DL_LIBS} clprobe_fmt ${CLPROBE_UTF8PROC} ${CLPROBE_MINIZIP} ${CLPROBE_Z})

if(CLPROBE_HEADERS)
  target_include_directories(clprobe_fmt SYSTEM PUBLIC ${CLPROBE_HEADERS})
else()
  target_include_directories(clprobe_fmt SYSTEM PUBLIC
    $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>)
  target_include_directories(clprobe_settings SYSTEM INTERFACE
    $<TARGET_PROPERTY:spdlog::spdlog_header_only,INTERFACE_INCLUDE_DIRECTORIES>
    $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_libraries(clprobe_settings INTERFACE CLI11::CLI11 nlohmann_json::nlohmann_json)
endif()

if(WIN32)
  target_compile_definitions(clprobe_settings INTERFACE WIN32_LEAN_AND_MEAN NOMINMAX=1 NOGDI)
  target_compile_options(clprobe_settings INTERFACE -Wa,-mbig-obj)  # for the JSON templates
  target_link_libraries(clprobe_settings INTERFACE setupapi)
  target_link_options(clprobe_settings INTERFACE -static)
endif()

target_compile_definitions(clprobe_settings INTERFACE
  SPDLOG_FMT_EXTERNAL CL_TARGET_OPENCL_VERSION=300
  CL_USE_DEPRECATED_OPENCL_1_1_APIS CL_USE_DEPRECATED_OPENCL_1_2_APIS
  CLPROBE_VERSION="${PROJECT_VERSION}")
# Designated initializers leave fields out on purpose.
target_compile_options(clprobe_settings INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
  $<$<BOOL:${CLPROBE_WERROR}>:-Werror>)

if(CLPROBE_SANITIZE)
  # Not the tests' driver, which programs without the sanitizers' runtime load too.
  set(is_ours $<NOT:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,MODULE_LIBRARY>>)
  target_compile_options(clprobe_settings INTERFACE
    $<${is_ours}:-fsanitize=${CLPROBE_SANITIZE}> -fno-sanitize-recover=all -fno-omit-frame-pointer)
  target_link_options(clprobe_settings INTERFACE $<${is_ours}:-fsanitize=${CLPROBE_SANITIZE}>)
endif()

if(CLPROBE_SANITIZE MATCHES undefined)
  # toml++ 3.3 calls a branch unreachable that an accented letter in a key reaches. It still answers
  # rightly, which a test checks.
  target_compile_options(clprobe_settings INTERFACE -fno-sanitize=unreachable)
endif()

if(CLPROBE_SANITIZE MATCHES fuzzer)
  # Tracing every comparison makes the fuzzers several times slower, and their seeds hold the labels.
  target_compile_options(clprobe_settings INTERFACE $<${is_ours}:-fno-sanitize-coverage=trace-cmp>)
endif()
