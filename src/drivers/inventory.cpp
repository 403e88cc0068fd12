#include "drivers/inventory.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "drivers/host.h"
#include "drivers/shortage.h"
#include "drivers/survey.h"
#include "model/lists.h"
#include "model/selection.h"
#include "system/claims.h"
#include "system/console.h"
#include "system/parallel.h"
#include "system/progress.h"

namespace clprobe {
namespace {

constexpr std::size_t kDriversAtOnce = 8;

// A platform of some survey that has yet to get its number.
struct Unplaced {
  Survey* survey;
  std::size_t index;

  const ListedPlatform& listed() const { return survey->listing.platforms[index]; }
};

// Two ICD files may name one library in two ways; its platforms count once.
std::vector<Unplaced> distinct_platforms(std::vector<Survey>& surveys) {
  std::vector<Unplaced> platforms;
  for (Survey& survey : surveys) {
    for (std::size_t index = 0; index < survey.platforms.size(); ++index) {
      const Unplaced platform{&survey, index};
      const bool seen = std::ranges::any_of(platforms, [&](const Unplaced& other) {
        return other.survey != &survey && !other.listed().code_file.empty() &&
               same_platform(other.listed(), platform.listed());
      });
      if (!seen) platforms.push_back(platform);
    }
  }
  return platforms;
}

void place(Inventory& inventory, Platform platform, const Route& route,
           std::map<Address, DeviceIdentity> identities, std::size_t index) {
  for (std::size_t number = 0; number < platform.devices.size(); ++number) {
    Device& device = platform.devices[number];
    device.id = fmt::format("{}:{}", inventory.report.platforms.size(), number);
    // A call is made only if both the device and its platform are new enough to have it.
    const Version version = std::min(opencl_version(device.properties).value_or(Version{1, 1}),
                                     opencl_version(platform.properties).value_or(Version{1, 1}));
    inventory.locations[device.id] = {
        route, {{index, number}, version}, identities[{index, number}]};
  }
  inventory.report.platforms.push_back(std::move(platform));
}

void place(Inventory& inventory, const Unplaced& found, bool hidden) {
  Platform platform = found.survey->platforms[found.index];
  platform.hidden = hidden && !platform.devices.empty();
  place(inventory, std::move(platform), found.survey->route, found.survey->identities, found.index);
}

// The loader may list a driver twice, or one that no ICD file names: it can have a folder of its
// own, or be a driver itself. Such a driver is reached through the worker that loads them all.
void place_stranger(Inventory& inventory, DriverSession& together, const Listing& listing,
                    std::size_t index) {
  ListedPlatform listed = listing.platforms[index];
  const bool repeated =
      std::any_of(listing.platforms.data(), &listing.platforms[index],
                  [&](const auto& other) { return same_platform(other, listed); });
  if (repeated) listed.devices = 0;
  Platform platform = read_platform(together, index, listed);
  platform.driver = listed.code_file.empty() ? listing.loader : listed.code_file;
  std::vector<Driver>& drivers = inventory.report.drivers;
  const Driver driver{platform.driver, "the loader"};
  if (!repeated) add_new(drivers, driver);
  place(inventory, std::move(platform), together.route(), together.identities(), index);
}

void number_platforms(Inventory& inventory, std::vector<Survey>& surveys, DriverSession& together,
                      const Listing* listing) {
  std::vector<Unplaced> unplaced = distinct_platforms(surveys);
  for (std::size_t index = 0; listing != nullptr && index < listing->platforms.size(); ++index) {
    const ListedPlatform& listed = listing->platforms[index];
    const auto found = std::ranges::find_if(unplaced, [&](const Unplaced& platform) {
      return same_platform(platform.listed(), listed);
    });
    if (found == unplaced.end()) {
      place_stranger(inventory, together, *listing, index);
    } else {
      place(inventory, *found, listed.devices < found->listed().devices);
      unplaced.erase(found);
    }
  }
  for (const Unplaced& platform : unplaced) place(inventory, platform, listing != nullptr);
}

bool failed_to_load(const Survey& survey) {
  return survey.driver.status == DriverStatus::load_failed;
}

void note_loader(Host& host, const Listing& listing) {
  if (host.loader.empty()) host.loader = listing.loader;
  if (host.loader_error.empty()) host.loader_error = listing.loader_error;
  if (host.layers.empty()) host.layers = listing.layers;
}

// Only ocl-icd reads OPENCL_VENDOR_PATH. If its name cannot be had, the variable gets the benefit.
bool loader_reads_vendor_path(const Timeouts& timeouts) {
  if (!environment_variable("OPENCL_VENDOR_PATH")) return false;
  const auto listed =
      DriverSession(Route{{{"OCL_ICD_VENDORS", "no-driver"}, {"OCL_ICD_FILENAMES", std::nullopt}}},
                    timeouts)
          .list();
  const auto* listing = std::get_if<Listing>(&listed);
  return listing == nullptr || listing->loader.empty() || is_ocl_icd(listing->loader);
}

// ROCm's loader joins the vendors folder and a file's name with nothing between them. Lists all
// drivers again with a slash, and returns true if that is what was missing.
bool list_with_slash(DriverSession& together, std::variant<Listing, Loss>& all) {
  const std::string folder = environment_variable("OCL_ICD_VENDORS").value_or("/");
  const auto* listing = std::get_if<Listing>(&all);
  std::error_code ignored;
  if (listing == nullptr || !listing->platforms.empty() || folder.ends_with('/') ||
      !std::filesystem::is_directory(folder, ignored))
    return false;
  together.change_route({{{"OCL_ICD_VENDORS", folder + "/"}}});
  all = together.list();
  listing = std::get_if<Listing>(&all);
  return listing != nullptr && !listing->platforms.empty();
}

}  // namespace

Inventory list_devices(const RunOptions& options) {
  catch_interrupts();
  const Timeouts timeouts{options.timeout};
  const std::vector<std::string> icd_files = find_icd_files(loader_reads_vendor_path(timeouts));
  const std::vector<Icd> icds = find_icds(icd_files);
  for (const std::string& file : icd_files) claim_input(file);
  for (const Icd& icd : icds) claim_inputs_named_in(icd.library);
  std::vector<Survey> surveys(icds.size());
  DriverSession together({}, timeouts);
  std::variant<Listing, Loss> all;
  in_parallel(icds.size() + 1, kDriversAtOnce, [&](std::size_t index) {
    if (index > 0) {
      surveys[index - 1] = survey_driver(icds[index - 1], timeouts);
    } else {
      log_step("listing all drivers together");
      all = together.list();
    }
  });

  Inventory inventory{{.options = options, .host = describe_host(icd_files)}};
  Report& report = inventory.report;
  if (!icds.empty() && list_with_slash(together, all)) {
    report.remarks.emplace_back(
        "This loader needs a slash at the end of OCL_ICD_VENDORS. Until you add one, applications "
        "find no driver.");
  }
  const Listing* listing = std::get_if<Listing>(&all);
  if (listing != nullptr) note_loader(report.host, *listing);
  find_conflicts(surveys, together, all, timeouts);
  if (listing == nullptr && std::ranges::all_of(surveys, failed_to_load)) {
    surveys.push_back(survey_of_lost_loader(std::get<Loss>(all)));
  }
  excuse_capped_drivers(surveys);
  for (const Survey& survey : surveys) {
    note_loader(report.host, survey.listing);
    report.drivers.push_back(survey.driver);
    if (survey.gap && !interrupted()) report.remarks.push_back(*survey.gap);
  }
  report.complete = report.remarks.empty();
  number_platforms(inventory, surveys, together, listing);
  select_devices(report, options.devices);
  return inventory;
}

}  // namespace clprobe
