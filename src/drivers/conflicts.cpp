// Drivers that work alone and not in company, and whose company it is.

#include <algorithm>

#include "drivers/survey.h"
#include "system/parallel.h"
#include "system/progress.h"
#include "system/resources.h"

namespace clprobe {
namespace {

bool has_devices_of(const Listing& listing, const Survey& survey) {
  const auto& alone = survey.listing.platforms;
  return std::ranges::all_of(alone, [&](const ListedPlatform& wanted) {
    return wanted.devices == 0 || std::ranges::any_of(listing.platforms, [&](const auto& found) {
             return same_platform(found, wanted) && found.devices >= wanted.devices;
           });
  });
}

struct PairTrial {
  Survey* first;
  Survey* second;
  bool died = false;
  bool second_lost = false;
};

// Loads each suspect after each other driver.
std::vector<PairTrial> try_pairs(std::vector<Survey>& surveys, const std::vector<Survey*>& suspects,
                                 const Timeouts& timeouts) {
  std::vector<PairTrial> pairs;
  for (Survey* suspect : suspects) {
    for (Survey& other : surveys) {
      if (&other != suspect && other.driver.status == DriverStatus::ok)
        pairs.push_back({&other, suspect});
    }
  }
  in_parallel(pairs.size(), usable_cores(), [&](std::size_t index) {
    PairTrial& pair = pairs[index];
    const PairRoute both(pair.first->icd.library, pair.second->icd.library);
    if (both.route() == nullptr) return;
    log_step("listing " + pair.first->icd.library + " with " + pair.second->icd.library);
    const auto result = DriverSession(*both.route(), timeouts).list();
    if (const auto* listing = std::get_if<Listing>(&result)) {
      pair.second_lost = !has_devices_of(*listing, *pair.second);
    } else {
      pair.died = std::get<Loss>(result).outcome.failure.has_value();
    }
  });
  return pairs;
}

void explain_death(std::vector<Survey>& surveys, const Failure& failure, const Timeouts& timeouts) {
  std::vector<Survey*> working;
  for (Survey& survey : surveys) {
    const DriverStatus status = survey.driver.status;
    if (status == DriverStatus::crash || status == DriverStatus::hang) return;  // reason enough
    if (status == DriverStatus::ok) working.push_back(&survey);
  }
  bool named = false;
  for (const PairTrial& pair : try_pairs(surveys, working, timeouts)) {
    if (!pair.died) continue;
    std::optional<Conflict>& conflict = pair.second->driver.conflict;
    if (!conflict) conflict = Conflict{.failure = failure};
    conflict->with.push_back(pair.first->icd.library);
    named = true;
  }
  if (named) return;
  for (Survey* survey : working) {
    survey->driver.conflict =
        Conflict{.failure = failure, .detail = "no pair of drivers repeats it"};
  }
}

// A cause that has nothing to do with the other drivers; empty if there is none.
std::string own_cause(const Icd& icd, const std::string& loader) {
  if (!icd.error.empty()) return icd.error;
  if (icd.needs_ocl_icd && !is_ocl_icd(loader))
    return "this loader takes OCL_ICD_VENDORS only for a folder";
  if (icd.origin == "OCL_ICD_FILENAMES" && is_ocl_icd(loader))
    return "this loader does not read OCL_ICD_FILENAMES";
  return "";
}

void explain_losses(std::vector<Survey>& surveys, DriverSession& together, const Listing& listing,
                    const Timeouts& timeouts) {
  std::vector<Survey*> suspects;
  for (Survey& survey : surveys) {
    if (has_devices_of(listing, survey)) continue;
    std::string detail = own_cause(survey.icd, listing.loader);
    const bool is_ignored = !detail.empty();
    if (!is_ignored) {
      detail = together.load_error(survey.icd.library);
      suspects.push_back(&survey);
    }
    survey.driver.conflict = Conflict{.detail = detail, .ignored = is_ignored};
  }
  for (const PairTrial& pair : try_pairs(surveys, suspects, timeouts)) {
    if (pair.died || pair.second_lost)
      pair.second->driver.conflict->with.push_back(pair.first->icd.library);
  }
}

}  // namespace

void find_conflicts(std::vector<Survey>& surveys, DriverSession& together,
                    const std::variant<Listing, Loss>& result, const Timeouts& timeouts) {
  if (const auto* listing = std::get_if<Listing>(&result)) {
    if (listing->loader_error.empty()) explain_losses(surveys, together, *listing, timeouts);
  } else if (const auto& failure = std::get<Loss>(result).outcome.failure) {
    explain_death(surveys, *failure, timeouts);
  }
}

}  // namespace clprobe
