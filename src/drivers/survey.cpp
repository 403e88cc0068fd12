#include "drivers/survey.h"

#include <fmt/format.h>

#include "model/text.h"
#include "system/library.h"
#include "system/progress.h"

namespace clprobe {
namespace {

Reading read_at(DriverSession& session, const Address& address, const Properties& platform) {
  const auto ask = [&](const Question& question) { return session.ask(address, question); };
  return read_properties(address.device ? Scope::device : Scope::platform, ask, platform);
}

void record_loss(Survey& survey, const Outcome& lost) {
  if (!lost.failure) {
    survey.gap = fmt::format("{} was not listed: {}.", survey.driver.library, describe(lost));
    survey.driver.detail = describe(lost);
    return;
  }
  survey.driver.status =
      lost.failure->kind == FailureKind::hang ? DriverStatus::hang : DriverStatus::crash;
  survey.driver.detail = describe(lost);
  survey.driver.log = lost.failure->log;
}

}  // namespace

bool same_platform(const ListedPlatform& a, const ListedPlatform& b) {
  // A terse listing has no names.
  return (a.name == b.name || a.name.empty() || b.name.empty()) && a.code_file == b.code_file;
}

Platform read_platform(DriverSession& session, std::size_t index, const ListedPlatform& listed) {
  Reading own = read_at(session, {index}, {});
  Platform platform{.name = own.properties.text("CL_PLATFORM_NAME").value_or("unnamed platform"),
                    .properties = std::move(own.properties),
                    .failed_queries = std::move(own.failed_queries)};
  if (listed.failure) platform.failed_queries.push_back({"clGetDeviceIDs", *listed.failure});
  for (std::size_t device = 0; device < listed.devices; ++device) {
    Reading reading = read_at(session, {index, device}, platform.properties);
    const std::string name = reading.properties.text("CL_DEVICE_NAME").value_or("unnamed device");
    platform.devices.push_back({.name = std::string(trim(name)),
                                .properties = std::move(reading.properties),
                                .failed_queries = std::move(reading.failed_queries)});
  }
  return platform;
}

Survey survey_of_lost_loader(const Loss& loss) {
  Survey survey{.driver = {loader_names().front()}};
  record_loss(survey, loss.outcome);
  return survey;
}

Survey survey_driver(const Icd& icd, const Timeouts& timeouts) {
  Survey survey{icd, route_to(icd.library), {icd.library, icd.origin}};
  if (icd.library.empty()) {
    survey.driver = {icd.origin, "", DriverStatus::load_failed, icd.error};
    return survey;
  }
  log_step("listing " + icd.library);
  DriverSession session(survey.route, timeouts);
  const auto listed = session.list();
  if (const auto* loss = std::get_if<Loss>(&listed)) {
    record_loss(survey, loss->outcome);
    return survey;
  }
  survey.listing = std::get<Listing>(listed);
  survey.route = session.route();
  if (!survey.listing.load_error.empty()) {
    survey.driver.status = DriverStatus::load_failed;
    survey.driver.detail = survey.listing.load_error;
  } else if (survey.listing.platforms.empty() && survey.listing.loader_error.empty()) {
    survey.driver.detail = "it loads, but offers no platform";
  }
  for (const ListedPlatform& platform : survey.listing.platforms) {
    survey.platforms.push_back(read_platform(session, survey.platforms.size(), platform));
    survey.platforms.back().driver = icd.library;
  }
  survey.identities = session.identities();
  if (session.gave_up()) {
    survey.gap =
        fmt::format("Some properties were not asked of {}: its workers kept ending.", icd.library);
  }
  return survey;
}

}  // namespace clprobe
