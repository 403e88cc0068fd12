# What the tests here need besides clprobe.exe. scripts/windows runs those tests.
add_library(mock_icd MODULE mock_icd.cpp ${PROJECT_SOURCE_DIR}/src/worker/dispatch.cpp)
add_library(mock_loader MODULE mock_loader.cpp)
foreach(mock mock_icd mock_loader)
  set_target_properties(${mock} PROPERTIES PREFIX "")
  target_link_libraries(${mock} PRIVATE clprobe_settings)
endforeach()
# cl_icd.h includes Direct3D.
set_source_files_properties(mock_icd.cpp mock_loader.cpp PROPERTIES COMPILE_OPTIONS -UNOGDI)

add_executable(measure measure.cpp)
target_link_libraries(measure PRIVATE clprobe_core)

# The sources that are for Windows alone, or have a branch for it. CI compiles these.
clprobe_sources(sources src)
file(GLOB for_windows CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  file(STRINGS ${source} branches REGEX "^#.*_WIN32")
  if(branches OR source MATCHES "_windows\\.cpp$")
    list(APPEND for_windows ${source})
  endif()
endforeach()
add_library(windows_code OBJECT EXCLUDE_FROM_ALL ${for_windows})
target_link_libraries(windows_code PRIVATE clprobe_settings)
