#include "catalog/query.h"

#include "catalog/decode.h"
#include "catalog/properties.h"
#include "model/lists.h"

namespace clprobe {
namespace {

// The table's rows, led by those whose answers decide which others may be asked.
std::vector<const PropertyInfo*> asking_order(Scope scope) {
  const std::string prefix = scope == Scope::platform ? "CL_PLATFORM_" : "CL_DEVICE_";
  std::vector<const PropertyInfo*> order;
  for (const char* name : {"NAME", "VERSION", "EXTENSIONS", "EXTENSIONS_WITH_VERSION"}) {
    order.push_back(find_property(prefix + name));
  }
  for (const PropertyInfo& info : property_table(scope)) {
    if (!info.has(kOfKernel)) add_new(order, &info);
  }
  return order;
}

Question question_for(const PropertyInfo& info) {
  // AMD's size query tells of one value where it has two to give.
  const bool has_more = info.name == "CL_DEVICE_GLOBAL_FREE_MEMORY_AMD";
  return {std::string(info.name), info.code, has_more ? std::uint32_t{2 * sizeof(std::size_t)} : 0,
          info.type == PropertyType::text_list};
}

// A device that gives no version of its own is asked what its platform's version allows.
bool platform_allows(const PropertyInfo& info, const Properties& device,
                     const Properties& platform) {
  const auto since = parse_version(info.since);
  return since && !opencl_version(device) && opencl_version(platform) >= since;
}

void record(const PropertyInfo& info, Answer answer, bool owed, Reading& reading) {
  Failure failure;
  if (const auto* bytes = std::get_if<std::vector<std::uint8_t>>(&answer)) {
    Decoded decoded = decode_answer(info, *bytes);
    if (decoded.value) reading.properties.set(info.name, std::move(*decoded.value));
    if (decoded.flaw.empty()) return;
    failure = {.kind = FailureKind::wrong_data,
               .call = info.scope == Scope::platform ? "clGetPlatformInfo" : "clGetDeviceInfo",
               .detail = std::move(decoded.flaw)};
  } else {
    failure = std::get<Failure>(std::move(answer));
  }
  if (owed || failure.died()) {
    reading.failed_queries.push_back({std::string(info.name), std::move(failure)});
  }
}

}  // namespace

Reading read_properties(Scope scope, const Ask& ask, const Properties& platform) {
  Reading reading;
  for (const PropertyInfo* info : asking_order(scope)) {
    const bool available = is_available(*info, reading.properties);
    if (!available && !platform_allows(*info, reading.properties, platform)) continue;
    Answer answer = ask(question_for(*info));
    if (std::holds_alternative<NotAsked>(answer)) break;
    record(*info, std::move(answer), available && !info->has(kMayFail), reading);
  }
  add_aliases(scope, reading.properties);
  return reading;
}

}  // namespace clprobe
