clprobe_sources(liar_sources tests/liar)
add_library(liar MODULE ${liar_sources})
clprobe_unity(liar)
target_link_libraries(liar PRIVATE clprobe_settings)
set_target_properties(liar PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_compile_options(liar PRIVATE -O0)
# Intel's runtime, to which it can forward, does not load beside the system's C++ library.
target_link_options(liar PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL)
