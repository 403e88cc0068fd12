#include "explain/lookup.h"

#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "clprobe/errors.h"
#include "model/text.h"

namespace clprobe {
namespace {

std::vector<std::string> ids_of(const Topics& topics) {
  std::vector<std::string> ids;
  for (const Topic* topic : topics) ids.push_back(topic->id);
  return ids;
}

TEST(LookUp, FindsATopicOfEachKindByItsId) {
  std::string group;
  for (const Topic& topic : all_topics()) {
    EXPECT_NE(topic.text, "") << topic.id;
    if (std::exchange(group, topic.group) == topic.group) continue;
    EXPECT_EQ(look_up(topic.id).answers.at(0)->id, topic.id);
  }
}

TEST(LookUp, TakesANameAsItIsCopied) {
  const std::pair<const char*, const char*> cases[] = {
      {"__attribute__((max_constant_size(65536)))", "max-constant-size-unknown"},
      {"CL_OUT_OF_RESOURCES (-5)", "CL_OUT_OF_RESOURCES"},
      {"out of resources", "CL_OUT_OF_RESOURCES"},
      {"1001", "CL_PLATFORM_NOT_FOUND_KHR"},
      {"local_mem_size", "CL_DEVICE_LOCAL_MEM_SIZE"},
      {"CL_DEVICE_UUID", "CL_DEVICE_UUID_KHR"},
      {"cl_nv_device_attribute_query", "cl_nv_device_attribute_query"},
      {"Local Memory", "local-memory"},
  };
  for (const auto& [words, id] : cases) EXPECT_EQ(look_up(words).answers.at(0)->id, id) << words;
}

TEST(LookUp, TakesACompilersMessage) {
  const std::pair<const char*, std::vector<std::string>> cases[] = {
      {"unknown attribute 'max_constant_size' ignored", {"max-constant-size-unknown"}},
      {"k.cl:3:45: error: unknown attribute 'max_constant_size' ignored "
       "[-Werror,-Wunknown-attributes]",
       {"max-constant-size-unknown", "kernel-werror"}},
      {"k.cl:1:9: error: use of type 'double' requires cl_khr_fp64 support",
       {"cl_khr_fp64", "kernel-extension"}},
      {"error: declaring variable of type '__private half' is not allowed",
       {"cl_khr_fp16", "kernel-extension"}},
      {"error: use of undeclared identifier 'sub_group_shuffle'",
       {"cl_khr_subgroup_shuffle", "kernel-extension"}},
      {"ptxas error   : Entry function 'k' uses too much shared data (0x10004 bytes, 0xc000 max)",
       {"kernel-local-memory"}},
      {"error: local memory (131072) exceeds limit (65536) in function 'k'",
       {"kernel-local-memory"}},
      {"fatal error: cannot open file '/usr/share/clc/gfx1012-amdgcn-mesa-mesa3d.bc'",
       {"unmaintained-driver"}},
      {"pyopencl._cl.RuntimeError: clFinish failed: CL_OUT_OF_RESOURCES", {"CL_OUT_OF_RESOURCES"}},
  };
  for (const auto& [log, ids] : cases) EXPECT_EQ(ids_of(look_up(log).answers), ids) << log;
  EXPECT_THROW(look_up("k.cl:2:1: error: cannot convert 'double' to a pointer"), UserError);
}

TEST(LookUp, EverySynonymNamesTopicsThatExist) {
  for (const Synonyms& row : all_synonyms()) {
    const std::vector<std::string> found = ids_of(look_up(split(row.words, ",").front()).answers);
    EXPECT_THAT(found, testing::IsSupersetOf(split(row.ids))) << row.words;
  }
}

TEST(LookUp, LinksAQueryToItsProbes) {
  EXPECT_THAT(ids_of(look_up("CL_DEVICE_LOCAL_MEM_SIZE").related),
              testing::IsSupersetOf({"local-memory", "local-static"}));
}

TEST(LookUp, SearchesTheTextsForOtherWords) {
  EXPECT_THAT(ids_of(look_up("rusticl buffer").answers), testing::ElementsAre("capped-allocation"));
  EXPECT_THAT(ids_of(look_up("rusticl").related), testing::Contains("unreported-local-memory"));
}

TEST(LookUp, RefusesWhatItDoesNotKnow) {
  for (const char* words : {"banana", "-9999", "", "--", "cl_khr_nothing"}) {
    EXPECT_THROW(look_up(words), UserError) << words;
  }
}

}  // namespace
}  // namespace clprobe
