#pragma once

// How to build a program again on another machine.

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "interposer/record_layout.h"
#include "recording/recording.h"

namespace clprobe::interposer {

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

// Whether the program has a variable that outlasts a launch. `has_storage` is the driver's word,
// which alone will not do: one driver counts constants too, and another nothing.
bool has_program_variables(const Recipe& recipe, bool has_storage);

}  // namespace clprobe::interposer
