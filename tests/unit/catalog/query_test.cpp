#include "catalog/query.h"

#include <CL/cl.h>
#include <gmock/gmock.h>

#include <map>

#include "catalog/decode.h"
#include "catalog/value_text.h"
#include "model/text.h"

namespace clprobe {
namespace {

using testing::Contains;
using testing::Not;
using AnswerBytes = std::vector<std::uint8_t>;

template <class... Parts>
AnswerBytes packed(const Parts&... parts) {
  AnswerBytes bytes;
  const auto append = [&](const auto& part) {
    const auto* first = reinterpret_cast<const std::uint8_t*>(&part);
    bytes.insert(bytes.end(), first, first + sizeof part);
  };
  (append(parts), ...);
  return bytes;
}

// Refuses whatever it has no answer for.
struct ScriptedDriver {
  std::map<std::string, Answer> answers;
  std::vector<std::string> asked;

  Reading read(const Properties& platform = {}) {
    const Ask ask = [&](const Question& question) -> Answer {
      asked.push_back(question.name);
      const auto found = answers.find(question.name);
      return found != answers.end() ? found->second : Failure{.code = CL_INVALID_VALUE};
    };
    return read_properties(Scope::device, ask, platform);
  }
};

std::vector<std::string> failed_names(const Reading& reading) {
  std::vector<std::string> names;
  names.reserve(reading.failed_queries.size());
  for (const FailedQuery& query : reading.failed_queries) names.push_back(query.property);
  return names;
}

TEST(ReadProperties, AsksOnlyWhatTheVersionAndTheExtensionsAllow) {
  ScriptedDriver driver{{{"CL_DEVICE_VERSION", packed("OpenCL 1.1 x")},
                         {"CL_DEVICE_EXTENSIONS", packed("cl_khr_il_program cl_khr_fp16x")}}};
  driver.read();
  EXPECT_THAT(driver.asked, Contains("CL_DEVICE_OPENCL_C_VERSION").Times(1));
  EXPECT_THAT(driver.asked, Contains("CL_DEVICE_IL_VERSION").Times(1));
  for (const char* name :
       {"CL_DEVICE_LINKER_AVAILABLE", "CL_DEVICE_HALF_FP_CONFIG", "CL_DEVICE_WARP_SIZE_NV",
        "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE"}) {
    EXPECT_THAT(driver.asked, Not(Contains(name)));
  }
}

TEST(ReadProperties, AQueryOfALaterRevisionWaitsForThatRevision) {
  for (const cl_version version : {CL_MAKE_VERSION(1, 0, 0), CL_MAKE_VERSION(2, 0, 0)}) {
    ScriptedDriver driver{{{"CL_DEVICE_VERSION", packed("OpenCL 3.0 ")},
                           {"CL_DEVICE_EXTENSIONS", packed("cl_khr_integer_dot_product")},
                           {"CL_DEVICE_EXTENSIONS_WITH_VERSION",
                            packed(cl_name_version{version, "cl_khr_integer_dot_product"})}}};
    driver.read();
    EXPECT_THAT(driver.asked,
                Contains("CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR")
                    .Times(CL_VERSION_MAJOR(version) - 1));
  }
}

TEST(ReadProperties, KeepsAValueUnderItsMainNameAndItsAvailableAliases) {
  ScriptedDriver driver{{{"CL_DEVICE_VERSION", packed("OpenCL 3.1 ")},
                         {"CL_DEVICE_LUID_VALID_KHR", packed(cl_bool{1})},
                         {"CL_DEVICE_IL_VERSION", packed("SPIR-V_1.0")}}};
  const Properties properties = driver.read().properties;
  EXPECT_EQ(properties.flag("CL_DEVICE_LUID_VALID_KHR"), true);
  EXPECT_EQ(properties.flag("CL_DEVICE_LUID_VALID"), true);
  EXPECT_EQ(properties.text("CL_DEVICE_IL_VERSION"), "SPIR-V_1.0");
  EXPECT_EQ(properties.find("CL_DEVICE_IL_VERSION_KHR"), nullptr);
}

TEST(ReadProperties, AFailureCostsOneValueAndCountsOnlyWhereAnAnswerIsOwed) {
  ScriptedDriver driver{{{"CL_DEVICE_EXTENSIONS", packed("cl_nv_device_attribute_query")},
                         {"CL_DEVICE_LOCAL_MEM_SIZE", packed(cl_ushort{1})},
                         {"CL_DEVICE_MAX_CONSTANT_ARGS", packed(cl_uint{9})},
                         {"CL_DEVICE_PCI_SLOT_ID_NV", Failure{FailureKind::crash}}}};
  const Reading reading = driver.read();
  EXPECT_EQ(reading.properties.number("CL_DEVICE_MAX_CONSTANT_ARGS"), 9U);
  EXPECT_EQ(reading.properties.find("CL_DEVICE_LOCAL_MEM_SIZE"), nullptr);
  EXPECT_THAT(failed_names(reading),
              testing::IsSupersetOf({"CL_DEVICE_LOCAL_MEM_SIZE", "CL_DEVICE_WARP_SIZE_NV",
                                     "CL_DEVICE_PCI_SLOT_ID_NV"}));
  EXPECT_THAT(failed_names(reading), Not(Contains("CL_DEVICE_PCI_BUS_ID_NV")));
}

TEST(ReadProperties, ADeviceWithoutAVersionIsAskedByItsPlatformsAndOwesNothingForIt) {
  Properties platform;
  platform.set("CL_PLATFORM_VERSION", std::string("OpenCL 1.2 "));
  ScriptedDriver driver;
  EXPECT_THAT(failed_names(driver.read(platform)), Not(Contains("CL_DEVICE_LINKER_AVAILABLE")));
  EXPECT_THAT(driver.asked, Contains("CL_DEVICE_LINKER_AVAILABLE"));
}

TEST(ReadProperties, StopsWhenAQuestionIsNotPut) {
  ScriptedDriver driver{{{"CL_DEVICE_NAME", packed("x")}, {"CL_DEVICE_VERSION", NotAsked{}}}};
  EXPECT_THAT(driver.read().failed_queries, testing::IsEmpty());
  EXPECT_THAT(driver.asked, testing::ElementsAre("CL_DEVICE_NAME", "CL_DEVICE_VERSION"));
}

TEST(DecodeAnswer, GivesClinfosTextAndOurOwn) {
  struct DecodeCase {
    const char* property;
    AnswerBytes bytes;
    const char* raw;
    const char* readable;
  };
  const DecodeCase cases[] = {
      {"CL_DEVICE_NAME", packed("a \0junk"), "a ", "a"},
      {"CL_DEVICE_NAME", {}, "", ""},
      {"CL_DEVICE_AVAILABLE", packed(cl_bool{2}), "CL_TRUE", "yes"},
      {"CL_DEVICE_VENDOR_ID", packed(cl_uint{0x10DE}), "0x10de", "0x10de"},
      {"CL_DEVICE_LOCAL_MEM_SIZE", packed(cl_ulong{49152}), "49152", "49,152 bytes (48 KiB)"},
      {"CL_DEVICE_PREFERRED_CONSTANT_BUFFER_SIZE_AMD", packed(cl_uint{64}), "64", "64 bytes"},
      {"CL_DEVICE_TYPE", packed(cl_ulong{0x105}),
       "CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT | 0x100", "GPU;default;0x100"},
      {"CL_DEVICE_LOCAL_MEM_TYPE", packed(cl_uint{7}), "0x7", "0x7"},
      {"CL_DEVICE_NUMERIC_VERSION", packed(cl_uint{0xC01002}), "0xc01002", "3.1.2"},
      {"CL_DEVICE_MAX_WORK_ITEM_SIZES", packed(std::size_t{1024}, std::size_t{64}), "1024 64",
       "1024 x 64"},
      {"CL_DEVICE_ILS_WITH_VERSION", packed(cl_name_version{0x402000, "SPIR-V"}), "SPIR-V:0x402000",
       "SPIR-V 1.2.0"},
      {"CL_DEVICE_SPIRV_EXTENSIONS", packed("one", "two"), "one two", "one;two"},
      {"CL_DEVICE_LUID", packed("\1\2\3\4\5\6\xFF"), "0102-03040506ff00", "0102-03040506ff00"},
      {"CL_DEVICE_PCI_BUS_INFO_KHR", packed(1U, 0xC1U, 2U, 3U), "PCI-E, 0001:c1:02.3",
       "0001:c1:02.3"},
      {"CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT", packed(1U, 0U, 0U, 0U, 0U, 1U),
       "1 0 0 0 0 1", "signed;saturating mixed"},
  };
  for (const auto& [property, bytes, raw, readable] : cases) {
    const PropertyInfo& info = *find_property(property);
    const Decoded decoded = decode_answer(info, bytes);
    ASSERT_TRUE(decoded.value) << property << ": " << decoded.flaw;
    EXPECT_EQ(decoded.flaw, "");
    EXPECT_EQ(raw_text(info, *decoded.value), raw);
    EXPECT_EQ(join(readable_items(info, *decoded.value), ";"), readable);
  }
}

TEST(DecodeAnswer, KeepsAStringThatLacksItsNulAndSaysSo) {
  const Decoded decoded = decode_answer(*find_property("CL_DEVICE_NAME"), AnswerBytes{'a', 'b'});
  EXPECT_EQ(decoded.value, Value(std::string("ab")));
  EXPECT_EQ(decoded.flaw, "the string does not end in a NUL");
}

TEST(DecodeAnswer, ReadsANumberOfTheWrongWidthAndSaysSo) {
  const Decoded decoded =
      decode_answer(*find_property("CL_DEVICE_SVM_CAPABILITIES"), packed(cl_uint{3}));
  EXPECT_EQ(decoded.value, Value(std::uint64_t{3}));
  EXPECT_EQ(decoded.flaw, "the answer has 4 bytes, where its type has 8");
}

TEST(DecodeAnswer, AnyBytesGiveAValueOrAFlaw) {
  for (const Scope scope : {Scope::platform, Scope::device}) {
    for (const PropertyInfo& info : property_table(scope)) {
      bool some_size_fits = false;
      for (const std::size_t size : {0, 1, 3, 4, 7, 8, 16, 24, 68, 88, 176}) {
        const Decoded decoded = decode_answer(info, AnswerBytes(size, 0xFF));
        EXPECT_TRUE(decoded.value || !decoded.flaw.empty()) << info.name;
        if (!decoded.value || size == 0) continue;
        some_size_fits = true;
        EXPECT_EQ(raw_text(info, *decoded.value).empty(),
                  readable_items(info, *decoded.value).empty());
      }
      EXPECT_TRUE(some_size_fits) << info.name;
    }
  }
}

}  // namespace
}  // namespace clprobe
