#pragma once

// How to build a program again on another machine.

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "interposer/record_layout.h"
#include "recording/recording.h"

namespace clprobe::interposer {

inline constexpr const char* kHasUnknownProgram =
    "its program was built into the driver, or made by a call that clprobe cannot follow";
inline constexpr const char* kHasProgramVariables =
    "its program has global variables, which keep their values between launches";

struct Recipe {
  SavedProgram program;                    // its units have no `content` yet
  std::vector<std::string_view> contents;  // one for each unit, in the process's record
  std::string obstacle;                    // why its kernels cannot be saved; empty if they can
};

using Recipes = std::map<layout::Ref, Recipe>;  // by device

// For one call of the compiler. `unit` has the options as the program gave them.
Recipe compiled_recipe(std::string_view content, SavedUnit unit);

// For the devices for which every input has one.
Recipes linked_recipes(const std::vector<Recipes>& inputs);

// Whether a source declares a variable that outlasts a launch. Macros can hide one.
bool declares_program_variable(std::string_view source);

}  // namespace clprobe::interposer
