#pragma once

#include <functional>

#include "cli/options.h"

namespace skep::cli {

// A command, or a group of them. `run` returns the exit status, or throws with a message for the
// user.
struct Command {
  std::string_view name;
  std::string_view help;
  std::vector<Option> options;
  std::function<int(const Options&)> run;
  std::vector<Command> subcommands;
};

}  // namespace skep::cli
