// Ways to write one function for every vector width. The values are small whole numbers, so the
// result is exact however it is rounded or fused.

// probe: generic-macro
// about: Has a macro define one function for each of float, float2, 3, 4, 8 and 16, with the type
//   in its name, and checks each. This is standard OpenCL C.
// clause: C99 6.10.3, Macro replacement
// fault-in: functions that a macro defines
// workaround: Write the function out for each type.
#define BLEND(T)          \
  T blend_##T(T a, T b) { \
    return a * b + a;     \
  }
BLEND(float)
BLEND(float2)
BLEND(float4)
BLEND(float8)
BLEND(float16)
#if __OPENCL_VERSION__ >= 110
BLEND(float3)
#endif
// row: float; float a = 1, float b = 3; blend_float(a, b); float 4
// row: float2; float2 a = 1 2, float2 b = 3; blend_float2(a, b); float2 4 8
// row: float3; float3 a = 1 2 3, float3 b = 3; blend_float3(a, b); float3 4 8 12
// row: float4; float4 a = 1 2 3 4, float4 b = 3; blend_float4(a, b); float4 4 8 12 16
// row: float8; float8 a = 1 2 3 4 5 6 7 8, float8 b = 3; blend_float8(a, b);
//   float8 4 8 12 16 20 24 28 32
// row: float16; float16 a = 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16, float16 b = 3;
//   blend_float16(a, b); float16 4 8 12 16 20 24 28 32 36 40 44 48 52 56 60 64

// Two builds of one text cover the six widths, and show a cache that overlooks the options.
// probe: generic-define
// about: Builds one source with its types given by -D, and checks it for float, float2, 3, 4, 8 and
//   16. This is standard OpenCL C.
// clause: API, Preprocessor Options
// fault-in: types that -D gives
// workaround: Put the #define lines in the source.
// needs: opencl_c_version >= 1.1
// options: -DT0=float -DT1=float2 -DT2=float3
T0 blend0(T0 a, T0 b) {
  return a * b + a;
}
T1 blend1(T1 a, T1 b) {
  return a * b + a;
}
T2 blend2(T2 a, T2 b) {
  return a * b + a;
}
// row: float; float a = 1, float b = 3; blend0(a, b); float 4
// row: float2; float2 a = 1 2, float2 b = 3; blend1(a, b); float2 4 8
// row: float3; float3 a = 1 2 3, float3 b = 3; blend2(a, b); float3 4 8 12
// row: float4; float4 a = 1 2 3 4, float4 b = 3; blend0(a, b); float4 4 8 12 16
// options: -DT0=float4 -DT1=float8 -DT2=float16
// row: float8; float8 a = 1 2 3 4 5 6 7 8, float8 b = 3; blend1(a, b); float8 4 8 12 16 20 24 28 32
// options: -DT0=float4 -DT1=float8 -DT2=float16
// row: float16; float16 a = 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16, float16 b = 3; blend2(a, b);
//   float16 4 8 12 16 20 24 28 32 36 40 44 48 52 56 60 64
// options: -DT0=float4 -DT1=float8 -DT2=float16

// probe: overloadable
// about: Overloads one name for float, float2, 3, 4, 8 and 16 with Clang's attribute overloadable,
//   and checks each.
// clause: Not in the specification
// fault-in: overloadable
// workaround: Give the function a name for each type, with a macro.
// impact: edge
// optional: yes
// needs: opencl_c_version >= 1.1
#define BLEND(T)                                    \
  __attribute__((overloadable)) T blend(T a, T b) { \
    return a * b + a;                               \
  }
BLEND(float)
BLEND(float2)
BLEND(float3)
BLEND(float4)
BLEND(float8)
BLEND(float16)
// row: float; float a = 1, float b = 3; blend(a, b); float 4
// row: float2; float2 a = 1 2, float2 b = 3; blend(a, b); float2 4 8
// row: float3; float3 a = 1 2 3, float3 b = 3; blend(a, b); float3 4 8 12
// row: float4; float4 a = 1 2 3 4, float4 b = 3; blend(a, b); float4 4 8 12 16
// row: float8; float8 a = 1 2 3 4 5 6 7 8, float8 b = 3; blend(a, b); float8 4 8 12 16 20 24 28 32
// row: float16; float16 a = 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16, float16 b = 3; blend(a, b);
//   float16 4 8 12 16 20 24 28 32 36 40 44 48 52 56 60 64

// OpenCL C has no function pointers, so each branch must be a call; and every branch must compile,
// so one that is not taken gets zeros of its own type.
// probe: _Generic
// about: Has C11's _Generic choose a function for float, float2, 3, 4, 8 and 16, and checks each.
// clause: Not in the specification
// fault-in: _Generic
// workaround: Give the function a name for each type, with a macro.
// impact: edge
// optional: yes
// needs: opencl_c_version >= 1.1
#define BLEND(T)          \
  T blend_##T(T a, T b) { \
    return a * b + a;     \
  }
BLEND(float)
BLEND(float2)
BLEND(float3)
BLEND(float4)
BLEND(float8)
BLEND(float16)
#define IF(T, x) _Generic((x), T : (x), default : (T)0)
#define ON(T, a, b) \
  T:                \
  blend_##T(IF(T, a), IF(T, b))
#define blend(a, b)                                                                    \
  _Generic((a), ON(float, a, b), ON(float2, a, b), ON(float3, a, b), ON(float4, a, b), \
           ON(float8, a, b), ON(float16, a, b))
// row: float; float a = 1, float b = 3; blend(a, b); float 4
// row: float2; float2 a = 1 2, float2 b = 3; blend(a, b); float2 4 8
// row: float3; float3 a = 1 2 3, float3 b = 3; blend(a, b); float3 4 8 12
// row: float4; float4 a = 1 2 3 4, float4 b = 3; blend(a, b); float4 4 8 12 16
// row: float8; float8 a = 1 2 3 4 5 6 7 8, float8 b = 3; blend(a, b); float8 4 8 12 16 20 24 28 32
// row: float16; float16 a = 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16, float16 b = 3; blend(a, b);
//   float16 4 8 12 16 20 24 28 32 36 40 44 48 52 56 60 64

// probe: cpp-templates
// about: Builds a function template as C++ for OpenCL (-cl-std=CLC++), advertised or not, and
//   checks it for float, float2, 3, 4, 8 and 16.
// clause: cl_ext_cxx_for_opencl
// fault-in: templates of C++ for OpenCL
// workaround: Give the function a name for each type, with a macro.
// impact: edge
// optional: yes
// options: -cl-std=CLC++
template <class T>
T blend(T a, T b) {
  return a * b + a;
}
// row: float; float a = 1, float b = 3; blend(a, b); float 4
// row: float2; float2 a = 1 2, float2 b = 3; blend(a, b); float2 4 8
// row: float3; float3 a = 1 2 3, float3 b = 3; blend(a, b); float3 4 8 12
// row: float4; float4 a = 1 2 3 4, float4 b = 3; blend(a, b); float4 4 8 12 16
// row: float8; float8 a = 1 2 3 4 5 6 7 8, float8 b = 3; blend(a, b); float8 4 8 12 16 20 24 28 32
// row: float16; float16 a = 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16, float16 b = 3; blend(a, b);
//   float16 4 8 12 16 20 24 28 32 36 40 44 48 52 56 60 64
