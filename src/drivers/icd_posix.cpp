#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>

#include "clprobe/errors.h"
#include "drivers/icd.h"
#include "model/lists.h"
#include "model/text.h"
#include "system/console.h"

namespace clprobe {
namespace {

namespace fs = std::filesystem;

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

// Loaders take the text up to a final line feed as the name, so a file saved with a BOM, a CR or a
// stray space names a library that does not exist. The driver is audited all the same.
Icd read_icd(const std::string& file) {
  std::ifstream in(file, std::ios::binary);
  if (!in) return {"", file, "the file cannot be read: " + std::generic_category().message(errno)};
  std::string text(4096, '\0');
  in.read(text.data(), static_cast<std::streamsize>(text.size()));
  text.resize(in.gcount());
  if (text.ends_with('\n')) text.pop_back();

  const std::vector<std::string> lines =
      split(text.starts_with("\xef\xbb\xbf") ? text.substr(3) : text, "\r\n");
  const std::string library(lines.empty() ? "" : trim(lines.front()));
  if (library.empty()) return {"", file, "the file names no library"};
  if (library == text) return {library, file};
  return {library, file,
          "its ICD file holds more than the name and one line feed (a carriage return, a space, a "
          "byte-order mark or another line), which loaders take for part of the name"};
}

}  // namespace

std::vector<std::string> find_icd_files(bool with_vendor_path) {
  const std::string vendors =
      (with_vendor_path ? environment_variable("OPENCL_VENDOR_PATH") : std::nullopt)
          .value_or("/etc/OpenCL/vendors");
  const std::string place = environment_variable("OCL_ICD_VENDORS").value_or(vendors);
  if (!is_folder(place)) {
    if (!place.ends_with(".icd")) return {};
    const std::string installed = vendors + "/" + place;
    std::error_code ignored;
    const bool is_bare = place.find('/') == std::string::npos;
    return {is_bare && fs::exists(installed, ignored) ? installed : place};
  }
  std::vector<std::string> files;
  std::error_code error;
  for (fs::directory_iterator entry(place, error), end; !error && entry != end;
       entry.increment(error)) {
    if (entry->path().extension() == ".icd") files.push_back(entry->path().string());
  }
  std::sort(files.begin(), files.end());
  return files;
}

std::vector<Icd> find_icds(const std::vector<std::string>& files) {
  std::vector<Icd> icds;
  const auto add = [&](const Icd& icd) {
    if (icd.library.empty() || !contains(icds, icd.library, &Icd::library)) icds.push_back(icd);
  };
  for (const std::string& library :
       split(environment_variable("OCL_ICD_FILENAMES").value_or(""), ":")) {
    add({library, "OCL_ICD_FILENAMES"});
  }
  const auto named = environment_variable("OCL_ICD_VENDORS");
  const bool names_one = named && !is_folder(*named);
  for (const std::string& file : files) {
    Icd icd = read_icd(file);
    icd.needs_ocl_icd = names_one;
    add(icd);
  }
  if (names_one && !named->ends_with(".icd")) add({*named, "OCL_ICD_VENDORS", "", true});
  return icds;
}

// ocl-icd takes a library in the first variable. The Khronos loader finds no folder there, and
// takes the second. So no file has to be written.
Route route_to(const std::string& library) {
  return {{{"OCL_ICD_VENDORS", library}, {"OCL_ICD_FILENAMES", library}}, {library}};
}

PairRoute::PairRoute(const std::string& first, const std::string& second) {
  try {
    folder_.emplace();
  } catch (const UserError&) {
    return;
  }
  const std::string& folder = folder_->path();
  std::error_code error;
  // ocl-icd loads in the order of the folder's entries, which only shows once they exist.
  for (const char* name : {"/a.icd", "/b.icd"}) std::ofstream(folder + name).flush();
  const std::string* library = &first;
  for (const auto& entry : fs::directory_iterator(folder, error)) {
    if (!(std::ofstream(entry.path()) << *library << std::endl)) return;
    library = &second;
  }
  // ROCm's loader needs the slash.
  route_ = Route{{{"OCL_ICD_VENDORS", folder + "/"}, {"OCL_ICD_FILENAMES", first + ":" + second}}};
}

}  // namespace clprobe
