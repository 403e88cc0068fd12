# What the tests here need besides clprobe.exe. scripts/windows runs those tests.
add_library(mock_icd MODULE mock_icd.cpp ${PROJECT_SOURCE_DIR}/src/worker/dispatch.cpp)
add_library(mock_loader MODULE mock_loader.cpp)
foreach(mock mock_icd mock_loader)
  set_target_properties(${mock} PROPERTIES PREFIX "")
  target_link_libraries(${mock} PRIVATE clprobe_settings)
  target_compile_options(${mock} PRIVATE -UNOGDI)  # cl_icd.h includes Direct3D
endforeach()

add_executable(measure measure.cpp)
target_link_libraries(measure PRIVATE clprobe_core)
