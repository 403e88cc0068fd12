find_package(GTest REQUIRED)

# Each folder under unit/ mirrors one under src/.
add_executable(unit_tests)
set_target_properties(unit_tests PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(unit_tests PRIVATE clprobe_core GTest::gmock GTest::gtest_main)
add_library(test_settings INTERFACE)
target_include_directories(test_settings INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_settings INTERFACE CLPROBE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(test_settings INTERFACE -O0)
clprobe_precompile(test_headers HEADERS gmock/gmock.h LINK clprobe_settings test_settings GTest::gmock)
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} unit/*)
foreach(folder IN LISTS folders)
  clprobe_folder(${folder} INTO unit_tests HEADERS test_headers LINK test_settings GTest::gmock)
endforeach()
add_test(NAME unit COMMAND unit_tests --gtest_brief=1)

add_subdirectory(liar)
add_subdirectory(spoil)
add_subdirectory(fuzz)

# The distribution's Python, which has the distribution's pytest, before any other on the PATH.
find_program(CLPROBE_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME e2e COMMAND ${CLPROBE_PYTHON} -m pytest -q -rs -n 2 ${CMAKE_CURRENT_SOURCE_DIR}/e2e)
set_tests_properties(e2e PROPERTIES ENVIRONMENT CLPROBE_BUILD=${PROJECT_BINARY_DIR} TIMEOUT 3600)
