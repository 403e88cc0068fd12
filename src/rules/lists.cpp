// Lists that a driver gives twice, as a string and with versions.

#include <fmt/format.h>

#include <set>

#include "catalog/properties.h"
#include "drivers/host.h"
#include "model/text.h"
#include "rules/inspection.h"

namespace clprobe {
namespace {

constexpr std::size_t kLongestListedName = 63;  // cl_name_version has room for no more

struct TwinLists {
  std::string_view plain;
  std::string_view versioned;
  std::string_view separators;
  bool names_repeat = false;  // the string's entries are "name_major.minor"
};

constexpr TwinLists kTwinLists[] = {
    {"EXTENSIONS", "EXTENSIONS_WITH_VERSION", " \t\r\n"},
    {"BUILT_IN_KERNELS", "BUILT_IN_KERNELS_WITH_VERSION", "; "},
    {"IL_VERSION", "ILS_WITH_VERSION", " ", true},
};

std::vector<std::string> only_in(const std::set<std::string>& these,
                                 const std::set<std::string>& those) {
  std::vector<std::string> names;
  for (const std::string& name : these) {
    if (!those.contains(name)) names.push_back(name);
  }
  return names;
}

void compare_twins(Inspection& at, const TwinLists& twins) {
  const auto entries = at.versions(twins.versioned);
  if (!entries) return;
  const std::string subject = at.full_name(twins.versioned);
  std::set<std::string> versioned;
  std::set<std::string> repeated;
  for (const auto& [name, version] : *entries) {
    const std::string key = twins.names_repeat ? name + "_" + unpack_version(version).text() : name;
    if (!versioned.insert(key).second) repeated.insert(key);
  }
  if (!repeated.empty()) {
    at.cite("invalid-value", subject,
            fmt::format("{} repeats {}; each entry may appear only once", subject,
                        join({repeated.begin(), repeated.end()}, ", ")));
  }

  // clinfo's JSON repeats a name as a key, and a JSON tool then keeps only one of the entries.
  const bool maybe_collapsed = twins.names_repeat && !at.is_live() && entries->size() == 1;
  const auto text = at.text(twins.plain);
  if (!text || maybe_collapsed) return;
  std::set<std::string> plain;
  for (const std::string& name : split(*text, twins.separators)) {
    plain.insert(name.substr(0, kLongestListedName));
  }
  const auto tell = [&](const std::vector<std::string>& names, std::string_view with,
                        std::string_view without) {
    if (names.empty()) return;
    at.cite("inconsistent-values", subject,
            fmt::format("{} has {}, which {} lacks; the two must hold the same names",
                        at.full_name(with), join(names, ", "), at.full_name(without)));
  };
  tell(only_in(plain, versioned), twins.plain, twins.versioned);
  // Wine drops from the string the extensions that it does not pass on.
  if (twins.plain == "EXTENSIONS" && at.report.host.os.find(kWineMark) != std::string::npos) return;
  tell(only_in(versioned, plain), twins.versioned, twins.plain);
}

}  // namespace

void inspect_lists(Inspection& at) {
  for (const TwinLists& twins : kTwinLists) compare_twins(at, twins);
}

}  // namespace clprobe
