#include "redact/redact_text.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>

#include "model/text.h"

namespace clprobe {
namespace {

// Names of users and hosts that drivers, compilers and clprobe also use as plain words. They
// identify nobody, and taking them out would mangle the text.
constexpr std::string_view kOrdinaryWords =
    " root user admin guest nobody default localhost host uuid redacted home users test tests build"
    " builder runner docker container sandbox server client node worker master main desktop laptop"
    " machine system linux gnu unix debian ubuntu fedora arch alpine centos rocky nixos darwin"
    " android windows wine conda python dev lib bin usr opt etc tmp var src app run data cache work"
    " gpu cpu fpga accelerator device driver platform compute kernel compiler loader icd vendors"
    " opencl ocl clprobe clinfo intel amd nvidia arm apple qualcomm mesa pocl rocm cuda oneapi neo"
    " rusticl clover oclgrind beignet clvk vulkan llvm llvmpipe clang gcc pthread basic generic"
    " radeon radeonsi iris mali adreno tesla haswell skylake icelake zen x86 x86_64 amd64 arm64"
    " aarch64 max min local global private constant memory image buffer group item size limit"
    " error warning note log file line value int float double half long char the and for not all"
    " one out can may will mark none unknown info debug release core ";

// How far back a rule looks for the start of a path or an identifier.
constexpr std::size_t kLookBack = 64;

// A name this long is no accident even inside a word, as where a driver's messages run together.
constexpr std::size_t kUnmistakableLength = 8;

bool is_hex_digit(char c) { return std::isxdigit(static_cast<unsigned char>(c)) != 0; }

bool is_word_part(char c) { return is_word_character(c) || c == '-'; }

bool is_file_name_part(char c) {
  return is_word_part(c) || c == '.' || c == '@' || static_cast<unsigned char>(c) >= 0x80;
}

std::string_view leading(std::string_view text, bool (*is_part)(char)) {
  return {text.begin(), std::find_if_not(text.begin(), text.end(), is_part)};
}

// The word at the start of `text`, without a full stop that ends the sentence.
std::string_view leading_file_name(std::string_view text) {
  const std::string_view name = leading(text, is_file_name_part);
  return name.substr(0, name.find_last_not_of('.') + 1);
}

std::string_view trailing(std::string_view text, bool (*is_part)(char)) {
  text.remove_prefix(text.size() - std::min(text.size(), kLookBack));
  return {std::find_if_not(text.rbegin(), text.rend(), is_part).base(), text.end()};
}

struct Replacement {
  std::size_t length;
  std::string_view with;
};
using MaybeReplacement = std::optional<Replacement>;

bool starts_word(std::string_view before) {
  return before.empty() || !is_letter_or_digit(before.back());
}

bool continues_path(std::string_view before) {
  const std::string_view folder = trailing(before, is_file_name_part);
  return !folder.empty() && before.substr(0, before.size() - folder.size()).ends_with('/');
}

// The length of anyone's home folder at the start of `rest`, or zero.
std::size_t any_home_length(std::string_view rest) {
  const bool has_drive = rest.size() > 2 && rest[1] == ':' && is_letter_or_digit(rest[0]) &&
                         lower_case(rest.substr(3, 5)) == "users";
  const std::size_t drive = has_drive ? 2 : 0;
  for (const std::string_view parent : {"/home/", "/Users/", "\\Users\\", "\\users\\"}) {
    if (!rest.substr(drive).starts_with(parent)) continue;
    const std::string_view inside = rest.substr(drive + parent.size(), 4 * kLookBack);
    std::size_t name = leading_file_name(inside).size();
    // On Windows the name may hold spaces.
    const std::size_t end = inside.substr(0, kLookBack).find_first_of("\\/\n\"':;<>");
    if (has_drive && end != std::string_view::npos && inside[end] == parent.back()) name = end;
    return name == 0 ? 0 : drive + parent.size() + name;
  }
  return 0;
}

MaybeReplacement home_at(std::string_view before, std::string_view rest,
                         const std::vector<std::string>& homes) {
  std::size_t length = 0;
  for (const std::string& home : homes) {
    if (!rest.starts_with(home) || !leading_file_name(rest.substr(home.size(), 2)).empty())
      continue;
    // "/root" in the middle of a path is some other folder.
    if (home.rfind('/') != 0 || !continues_path(before)) length = std::max(length, home.size());
  }
  if (length == 0) length = any_home_length(rest);
  if (length == 0) return std::nullopt;
  return Replacement{length, rest.front() == '/' && continues_path(before) ? "/~" : "~"};
}

// In a shape, x stands for a hexadecimal digit. The second is how ROCm names a card.
MaybeReplacement uuid_at(std::string_view before, std::string_view rest) {
  constexpr std::array<std::string_view, 2> kShapes{"xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx",
                                                    "GPU-xxxxxxxxxxxxxxxx"};
  for (const std::string_view shape : kShapes) {
    const auto fits = [](char wanted, char c) {
      return wanted == 'x' ? is_hex_digit(c) : wanted == c;
    };
    if (rest.size() >= shape.size() && std::equal(shape.begin(), shape.end(), rest.begin(), fits)) {
      return Replacement{shape.size(), kRedacted};
    }
  }
  // CUDA_VISIBLE_DEVICES takes the start of a UUID too.
  if (starts_word(before) && rest.starts_with("GPU-") &&
      leading(rest.substr(4, 9), is_hex_digit).size() == 8) {
    return Replacement{leading(rest, is_word_part).size(), kRedacted};
  }
  return std::nullopt;
}

// Whether `before` ends in one of the labels and its punctuation, as in "host: " or "USER=".
bool follows_label(std::string_view before, std::initializer_list<std::string_view> labels,
                   std::string_view needed_punctuation) {
  const std::string near =
      lower_case(before.substr(before.size() - std::min(before.size(), kLookBack)));
  const std::size_t end = near.find_last_not_of(" :=#'\"") + 1;
  if (near.find_first_of(needed_punctuation, end) == std::string::npos) return false;
  return std::ranges::any_of(labels, [&](std::string_view label) {
    return std::string_view(near).substr(0, end).ends_with(label);
  });
}

bool is_labelled_serial(std::string_view before, std::string_view word) {
  if (word.starts_with("cl_") || word.starts_with("__opencl_")) return false;
  return word.size() >= 4 && word.find_first_of("0123456789") != std::string_view::npos &&
         follows_label(
             before,
             {"serial", "serial number", "serial_number", "serial no", "s/n", "uuid", "luid"},
             " :=#");
}

bool stands_as_name(std::string_view before, std::string_view after) {
  if (!leading(after.substr(0, 1), is_word_part).empty()) return false;
  return before.ends_with('@') || before.ends_with('~') || after.starts_with('@') ||
         follows_label(before, {"user", "username", "logname", "host", "hostname"}, ":=");
}

bool inside_opencl_name(std::string_view before) {
  const std::string_view start = trailing(before, is_word_part);
  return start.starts_with("cl_") || start.starts_with("CL_") || start.starts_with("__opencl_");
}

}  // namespace

TextRedactor::TextRedactor(const Identity& identity) {
  for (const std::string& home : identity.homes) {
    const std::string folder = home.substr(0, home.find_last_not_of("/\\") + 1);
    const bool is_path = folder.find_first_of("/\\") != std::string::npos;
    if (is_path && folder != "/tmp") homes_.push_back(folder);
  }
  for (const std::string& user : identity.users) add_name(user, "<user>");
  for (const std::string& host : identity.hosts) {
    add_name(host, "<host>");
    add_name(host.substr(0, host.find('.')), "<host>");
  }
  std::stable_sort(names_.begin(), names_.end(),
                   [](const Name& a, const Name& b) { return a.text.size() > b.text.size(); });
}

void TextRedactor::add_name(const std::string& name, std::string_view placeholder) {
  if (name.empty()) return;
  const bool ordinary = name.size() < 3 || parse_number(name) || name.starts_with("gfx") ||
                        kOrdinaryWords.find(" " + lower_case(name) + " ") != std::string_view::npos;
  names_.push_back({name, placeholder, ordinary});
}

void TextRedactor::add_secret(std::string_view secret) {
  // A short or all-zero one says nothing, and would match figures.
  if (secret.size() < 6 || secret.find_first_not_of("0-") == std::string_view::npos) return;
  secrets_.insert(lower_case(secret));
  secrets_.insert(lower_case(replace_all(secret, "-", "")));
}

std::string TextRedactor::operator()(std::string_view text) const {
  const auto secret_at = [&](std::string_view before, std::string_view rest) -> MaybeReplacement {
    if (!starts_word(before)) return std::nullopt;
    const std::string_view word = leading(rest.substr(0, 2 * kLookBack), is_word_part);
    if (!is_labelled_serial(before, word) && !secrets_.contains(lower_case(word)))
      return std::nullopt;
    return Replacement{word.size(), kRedacted};
  };
  const auto name_at = [&](std::string_view before, std::string_view rest) -> MaybeReplacement {
    for (const Name& name : names_) {
      if (!rest.starts_with(name.text)) continue;
      const std::string_view after = rest.substr(name.text.size());
      const bool is_word = starts_word(before) && (after.empty() || !is_letter_or_digit(after[0]));
      if (!is_word && (name.ordinary || name.text.size() < kUnmistakableLength)) continue;
      if (name.ordinary ? stands_as_name(before, after) : !inside_opencl_name(before)) {
        return Replacement{name.text.size(), name.placeholder};
      }
    }
    return std::nullopt;
  };
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view before = text.substr(0, at);
    const std::string_view rest = text.substr(at);
    MaybeReplacement found = home_at(before, rest, homes_);
    if (!found) found = uuid_at(before, rest);
    if (!found) found = secret_at(before, rest);
    if (!found) found = name_at(before, rest);
    result += found ? found->with : rest.substr(0, 1);
    at += found ? found->length : 1;
  }
  return result;
}

}  // namespace clprobe
