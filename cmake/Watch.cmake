# `watch`, and the library that it preloads into a program. The executable carries that library.
clprobe_folder(src/watch)
if(WIN32)
  return()
endif()

clprobe_sources(interposer_sources src/interposer)
add_library(interposer MODULE ${interposer_sources}
  src/recording/sizes.cpp src/source/includes.cpp src/source/lexer.cpp src/source/options.cpp)
clprobe_unity(interposer)
target_link_libraries(interposer PRIVATE clprobe_settings)
target_compile_definitions(interposer PRIVATE CL_USE_DEPRECATED_OPENCL_2_2_APIS)
# Optimised in every build: it is on the path of each of the program's calls.
target_compile_options(interposer PRIVATE
  -O2 -g0 -ffunction-sections -fdata-sections -fno-semantic-interposition)
# It needs only libc, and shows the program nothing but __gmon_start__.
set(exports ${PROJECT_SOURCE_DIR}/src/interposer/exports.map)
target_link_options(interposer PRIVATE -s -static-libstdc++ -static-libgcc
  LINKER:--version-script=${exports},--gc-sections,-Bsymbolic,-z,defs,-z,now)
set_target_properties(interposer PROPERTIES LINK_DEPENDS ${exports})

set(image ${PROJECT_BINARY_DIR}/generated/interposer_image.c)
add_custom_command(OUTPUT ${image}
  COMMAND ${CMAKE_COMMAND} -DINPUT=$<TARGET_FILE:interposer> -DSYMBOL=clprobe_interposer
          -DOUTPUT=${image} -P ${PROJECT_SOURCE_DIR}/cmake/EmbedBinary.cmake
  DEPENDS interposer ${PROJECT_SOURCE_DIR}/cmake/EmbedBinary.cmake
  VERBATIM)
target_sources(clprobe_core PRIVATE ${image})
