#include "redact/redact.h"

#include <gmock/gmock.h>

#include "model/report_json.h"
#include "redact/redact_text.h"

namespace clprobe {
namespace {

const Identity kAlice{{"alice"}, {"den.example.org"}, {"/srv/people/u17/"}};

TEST(RedactText, TakesOutNamesHomesAndSerialNumbers) {
  const std::pair<const char*, const char*> cases[] = {
      {"/srv/people/u17/.cache/a.cl:3: error", "~/.cache/a.cl:3: error"},
      {"-I/srv/people/u17:/srv/people/u170", "-I~:/srv/people/u170"},
      {"in /home/bob.b. Or /Users/carol/x", "in ~. Or ~/x"},
      {"/var/home/bob/lib", "/var/~/lib"},
      {R"(C:\Users\Dan Doe\AppData)", R"(~\AppData)"},
      {"alice@den.example.org, on den", "<user>@<host>, on <host>"},
      {"/tmp/cache_alice-1", "/tmp/cache_<user>-1"},
      {"onden.example.orgs", "on<host>s"},
      {"malice in the garden", "malice in the garden"},
      {"GPU-00112233-4455-6677-8899-aabbccddeeff,1", "<redacted>,1"},
      {"id 00112233-4455-6677-8899-AABBCCDDEEFF", "id <redacted>"},
      {"GPU-0123456789abcdef", "<redacted>"},
      {"cl_khr_device_uuid cl_khr_fp16", "cl_khr_device_uuid cl_khr_fp16"},
      {"Serial Number: 13209X42, 65536 bytes", "Serial Number: <redacted>, 65536 bytes"},
  };
  const TextRedactor redact(kAlice);
  for (const auto& [text, expected] : cases) {
    EXPECT_EQ(redact(text), expected);
    EXPECT_EQ(redact(expected), expected);
  }
}

TEST(RedactText, LeavesANameThatIsAlsoAWordUnlessItStandsAsAName) {
  const char* text =
      "a gpu in a vm: libpocl.so, pocl-cpu, /opt/intel/lib, cl_intel_subgroups, /usr/lib/root/x, "
      "/rootfs, the square root, host memory, max_constant_size";
  for (const std::string name : {"root", "vm", "intel", "gpu", "pocl", "host", "max"}) {
    const TextRedactor redact({{name}, {name}, {"/root", "/"}});
    EXPECT_EQ(redact(text), text) << name;
    EXPECT_EQ(redact("USER=" + name + " " + name + "@x -I/root/a"), "USER=<user> <user>@x -I~/a");
  }
}

Report report_of(const std::string& user, const std::string& uuid) {
  Report report;
  report.host.variables = {{"POCL_CACHE_DIR", "/home/" + user + "/c"}, {"USER", user + "x"}};
  report.drivers.push_back({.library = "/home/" + user + "/lib.so", .log = "built by " + user});
  report.unknown["later"] = {R"({"serial":")" + uuid + R"(","paths":["/home/)" + user + R"("]})"};
  Device& device = report.platforms.emplace_back().devices.emplace_back();
  device.properties.set("CL_DEVICE_LUID_KHR", uuid);
  device.properties.set("CL_DEVICE_LUID_VALID_KHR", true);
  device.limits.push_back({.probe = "local-memory", .failure = Failure{.log = "card " + uuid}});
  return report;
}

TEST(Redacted, LeavesTwoUsersReportsEqual) {
  const Report alices = redacted(report_of("alice", "0011-223344556677"), kAlice);
  const Report bobs = redacted(report_of("bob", "8899-aabbccddeeff"), {{"bob"}});
  EXPECT_EQ(report_to_json(alices), report_to_json(bobs));
  EXPECT_EQ(alices.devices().at(0)->properties.flag("CL_DEVICE_LUID_VALID_KHR"), true);
  EXPECT_TRUE(redacted(alices, kAlice) == alices);
}

TEST(Redacted, LeavesIdsAndPropertyNames) {
  Report report;
  Device& device = report.platforms.emplace_back().devices.emplace_back();
  device.limits.push_back({.probe = "samplers", .unit = "samplers"});
  device.properties.set("CL_DEVICE_EXTENSIONS", std::string("cl_khr_samplers"));
  EXPECT_TRUE(redacted(report, {{"samplers"}, {"DEVICE"}}) == report);
}

TEST(Redacted, LeavesCaseIdsAndClausesButNoPath) {
  Report report;
  report.options.probes = report.options.skip = {"images/copy"};
  Device& device = report.platforms.emplace_back().devices.emplace_back();
  device.features.push_back({.probe = "images",
                             .failed_case = "images/copy",
                             .cases = {{.id = "images/copy", .clause = "API, images/copy 5.3"}}});
  report.gate.emplace().checks.push_back({.subject = "images/copy", .part_of = "images"});
  const Identity identity{{"images"}, {"copy"}};
  EXPECT_TRUE(redacted(report, identity) == report);
  report.findings.push_back({.subject = "/opt/images/lib"});
  EXPECT_EQ(redacted(report, identity).findings[0].subject, "/opt/<user>/lib");
}

}  // namespace
}  // namespace clprobe
