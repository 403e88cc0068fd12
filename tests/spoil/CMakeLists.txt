add_executable(spoil spoil.cpp)
target_link_libraries(spoil PRIVATE clprobe_core)
target_compile_options(spoil PRIVATE -O0)
# It is its own worker, so it loads drivers as clprobe does.
target_link_options(spoil PRIVATE $<TARGET_PROPERTY:clprobe,LINK_OPTIONS>)
