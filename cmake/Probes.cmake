# The probes: their C++, their files as text, and their host cases compiled for the worker.
enable_language(C)
# C needs nothing that the C++ link lacks, and GCC 16's list would bring in the shared libgcc.
set(CMAKE_C_IMPLICIT_LINK_LIBRARIES "")
clprobe_folder(probes)
clprobe_embed(probes/*.cl probes/*.c src/*.css src/*.js src/*.c.in)

file(GLOB host_case_files CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/probes/features/*.c ${PROJECT_SOURCE_DIR}/probes/compiler/*.c)
foreach(file IN LISTS host_case_files)
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${file})
  string(MAKE_C_IDENTIFIER ${name} symbol)
  set(unit ${PROJECT_BINARY_DIR}/generated/${symbol}.c)
  add_custom_command(OUTPUT ${unit}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DNAME=${name} -DSYMBOL=${symbol}
            -DOUTPUT=${unit} -P ${PROJECT_SOURCE_DIR}/cmake/HostCases.cmake
    DEPENDS ${file} ${PROJECT_SOURCE_DIR}/probes/helpers.c ${PROJECT_SOURCE_DIR}/cmake/HostCases.cmake
    VERBATIM)
  list(APPEND host_case_units ${unit})
  string(APPEND declarations "extern const struct HostFunction ${symbol}[];\n")
  string(APPEND rows "{\"${name}\", ${symbol}}, ")
endforeach()
file(CONFIGURE OUTPUT generated/host_files.c CONTENT "#include \"worker/host_case.h\"
${declarations}const struct HostFile clprobe_host_files[] = {${rows}{0, 0}};\n")

add_library(host_cases OBJECT ${host_case_units} ${PROJECT_BINARY_DIR}/generated/host_files.c)
set_target_properties(host_cases PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(host_cases PRIVATE clprobe_settings)
# A failed check leaves a case as a C++ exception. No file uses every helper.
# A file's own options come after -Wall, as Clang needs.
set_source_files_properties(${host_case_units} PROPERTIES COMPILE_OPTIONS "-fexceptions;-Wno-unused-function")
target_sources(clprobe_core PRIVATE $<TARGET_OBJECTS:host_cases>)
