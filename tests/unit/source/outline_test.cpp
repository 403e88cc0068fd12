#include "source/outline.h"

#include <gmock/gmock.h>

#include "fit/arguments.h"
#include "fit/inquiry.h"
#include "fit/language.h"

namespace clprobe {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Not;

std::vector<std::string> arrays_in(const std::string& text) {
  const Outline outline = outline_of(text);
  std::vector<std::string> found;
  for (const Array& array : outline.arrays)
    found.push_back(outline.definitions.at(array.owner).name + ":" + array.name);
  return found;
}

TEST(Outline, FindsDeclaredArraysAndNoOthers) {
  EXPECT_THAT(arrays_in(R"(
    typedef struct __attribute__((packed)) { int member[100]; } S;
    typedef int Row[100];
    CONSTANT_VK S table[2][N] = {{1}, {2}}, other[] = {3};  // int comment[100];
    int helper(int parameter[100]);
    KERNEL_FQ void k(global int *out) {
      int few[4], many[100] = {out[100]};
      __attribute__((aligned(16))) LOCAL_VK int tile[4];
      if (out[0]) out[100] = 1; else out[200] = "char text[100];"[0];
      for (int i = 0; i < 9; i++) { struct Pair pairs[N]; many[i] = 0; }
      return out[100];
    })"),
              ElementsAre("table:table", "other:other", "k:many", "k:tile", "k:pairs"));
}

TEST(Outline, BranchesDoNotAddUpTheirBraces) {
  EXPECT_THAT(arrays_in("#if A\nvoid f(int a) {\n#else\nvoid f(long a) {\n#endif\nint x[N]; }\n"
                        "constant int t[] = {1};"),
              ElementsAre("f:x", "t:t"));
}

TEST(Outline, TextThatIsCutOffAnywhereIsRead) {
  const std::string text =
      "#if a /* b\n*/ \\\n c\n#define X(a) #a\nkernel __attribute__((x(1))) void k(int a[], "
      "sampler_t) {\n#else\n) ] } sampler_t s = '\\''; int b[2] = {\"\\\"\"}; // d\\\n#endif\n#";
  for (std::size_t size = 0; size <= text.size(); ++size) {
    for (const std::string& part : {text.substr(0, size), text.substr(size)})
      EXPECT_THAT(inquiry_source(outline_of(part), {}), testing::HasSubstr("clprobe_end"));
  }
}

TEST(Outline, ParametersAreCountedUnlessAMacroHidesThem) {
  const Outline outline = outline_of(
      "kernel void k(constant float *restrict a __attribute__((x(1, 2))), local int b[], float3 c,"
      " write_only image2d_t d, image1d_buffer_t e, const unsigned char f, Own g) {}\n"
      "kernel void hidden(ARGUMENTS(1, 2)) {}");
  std::vector<std::string> types;
  for (const Parameter& each : outline.definitions.at(1).parameters.value())
    types.push_back(each.type);
  const ArgumentCounts counts = count_arguments(types, 8);
  EXPECT_THAT((std::vector{counts.constant, counts.local, counts.read_images, counts.write_images,
                           counts.bytes}),
              ElementsAre(1, 1, 1, 1, 49));
  EXPECT_THAT(counts.unsized, ElementsAre("Own"));
  EXPECT_FALSE(outline.definitions.at(2).parameters);
}

TEST(Inquiry, AnswersCountForTheKernelsThatReachThem) {
  const Outline outline = outline_of(
      "constant int t[] = {1};\nint f() { int p[N]; return t[0]; }\n"
      "kernel void a() { local int l[N]; local int *q[N]; f(); }\nkernel void b() {}");
  std::string log;
  int number = 0;
  for (const char* type : {"const __constant int (*)[1]", "int (*)[9]", "__local int (*)[9]",
                           "__local int *__private (*)[9]"}) {
    const std::string start = "warning: pointer/integer type mismatch in conditional expression ('";
    ++number;
    log += start + "char (*)[" + std::to_string(number) + "][" + std::to_string(100 * number) +
           "]' and 'int')\n" + start + type + "' and 'int')\n";
  }
  const Answers answers = read_answers(log, {.arrays = {0, 1, 2, 3}});
  EXPECT_EQ(declared_bytes(outline, answers, {"a"}, AddressSpace::constant), 100U);
  EXPECT_EQ(declared_bytes(outline, answers, {"a"}, AddressSpace::local), 300U);
  EXPECT_EQ(declared_bytes(outline, answers, {"a"}, AddressSpace::private_memory), 400U);
  EXPECT_EQ(declared_bytes(outline, answers, {"b"}, AddressSpace::constant), 0U);
}

TEST(SourceNeeds, OnlyCodeThatCountsNeedsAnExtension) {
  const auto of = [](const std::string& text) { return extensions_of(outline_of(text), {0}); };
  EXPECT_THAT(of("#define REAL double4\nvoid f() { REAL x; }"), ElementsAre("cl_khr_fp64"));
  EXPECT_THAT(of("#define REAL double\nvoid f(half *h) { int doubled, bit_reverse; } // double"),
              IsEmpty());
  EXPECT_THAT(of("#ifdef cl_khr_fp64\ndouble f() { return 1; }\n#endif"), IsEmpty());
  EXPECT_THAT(of("int bit_reverse(int a) { return a; }\nvoid f() { bit_reverse(1); }"), IsEmpty());
  EXPECT_THAT(of("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nvoid f() { half h; }"),
              ElementsAre("cl_khr_fp16"));
}

TEST(SourceNeeds, UsesAreTheCallsThatAKernelReaches) {
  const Outline outline = outline_of(
      "float spare() { return cos(1); }\nfloat f() { float step; return sin(step); }\n"
      "kernel void k() { f(); }");
  const std::vector<std::string> uses = uses_of(outline, {"k"}, {});
  EXPECT_THAT(uses, Contains("sin"));
  for (const char* word : {"cos", "step", "f"}) EXPECT_THAT(uses, Not(Contains(word)));
}

}  // namespace
}  // namespace clprobe
