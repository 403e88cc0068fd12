// probe: feature-macros
// about: Checks that the compiler defines the macros of the advertised features, and no others.
// clause: OpenCL C, Features
// fault-in: the macros of features
// workaround: Ask the device on the host, and pass a macro of your own with -D.
// wrong-means: other
// impact: edge
// options: {latest_c}
#define TEXT(expansion) #expansion
#define DEFINED(macro) (sizeof TEXT(macro) != sizeof #macro)

// row: image-support; ; DEFINED(__IMAGE_SUPPORT__); int {CL_DEVICE_IMAGE_SUPPORT}
// clause: OpenCL C, Preprocessor Directives and Macros
// row: endian-little; ; DEFINED(__ENDIAN_LITTLE__); int {CL_DEVICE_ENDIAN_LITTLE}
// clause: OpenCL C, Preprocessor Directives and Macros
// row: fp64-extension; ; DEFINED(cl_khr_fp64); int {cl_khr_fp64}
// clause: OpenCL C, Extensions
// row: fp16-extension; ; DEFINED(cl_khr_fp16); int {cl_khr_fp16}
// clause: OpenCL C, Extensions
// row: 3d-image-writes; ; DEFINED(__opencl_c_3d_image_writes); int {__opencl_c_3d_image_writes}
// needs: lists_features
// row: atomic-order-acq-rel; ; DEFINED(__opencl_c_atomic_order_acq_rel);
//   int {__opencl_c_atomic_order_acq_rel}
// needs: lists_features
// row: atomic-order-seq-cst; ; DEFINED(__opencl_c_atomic_order_seq_cst);
//   int {__opencl_c_atomic_order_seq_cst}
// needs: lists_features
// row: atomic-scope-device; ; DEFINED(__opencl_c_atomic_scope_device);
//   int {__opencl_c_atomic_scope_device}
// needs: lists_features
// row: atomic-scope-all-devices; ; DEFINED(__opencl_c_atomic_scope_all_devices);
//   int {__opencl_c_atomic_scope_all_devices}
// needs: lists_features
// row: device-enqueue; ; DEFINED(__opencl_c_device_enqueue); int {__opencl_c_device_enqueue}
// needs: lists_features
// row: fp64; ; DEFINED(__opencl_c_fp64); int {__opencl_c_fp64}
// needs: lists_features
// row: generic-address-space; ; DEFINED(__opencl_c_generic_address_space);
//   int {__opencl_c_generic_address_space}
// needs: lists_features
// row: images; ; DEFINED(__opencl_c_images); int {__opencl_c_images}
// needs: lists_features
// row: int64; ; DEFINED(__opencl_c_int64); int {__opencl_c_int64}
// needs: lists_features
// row: pipes; ; DEFINED(__opencl_c_pipes); int {__opencl_c_pipes}
// needs: lists_features
// row: program-scope-global-variables; ; DEFINED(__opencl_c_program_scope_global_variables);
//   int {__opencl_c_program_scope_global_variables}
// needs: lists_features
// row: read-write-images; ; DEFINED(__opencl_c_read_write_images);
//   int {__opencl_c_read_write_images}
// needs: lists_features
// row: subgroups; ; DEFINED(__opencl_c_subgroups); int {__opencl_c_subgroups}
// needs: lists_features
// row: work-group-collective-functions; ; DEFINED(__opencl_c_work_group_collective_functions);
//   int {__opencl_c_work_group_collective_functions}
// needs: lists_features
