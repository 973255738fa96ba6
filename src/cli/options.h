#pragma once

#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace skep::cli {

struct Option {
  enum class Form { kValue, kRepeatable, kSwitch, kPositional };

  std::string_view name;
  std::string_view value_name;
  std::string_view fallback;
  std::string_view help;
  Form form = Form::kValue;
};

// Values by option name.
using Given = std::map<std::string, std::vector<std::string>, std::less<>>;

class BadOption : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The options of one command. Each comes from its flag, or else from SKEP_<NAME>, or else from
// the file that the option `config` names, or else from its fallback. All methods throw BadOption.
class Options {
 public:
  Options(const std::vector<Option>& options, const Given& flags);

  // Empty if it is not set.
  [[nodiscard]] std::string Text(std::string_view name) const;
  // In the environment, white space divides the values.
  [[nodiscard]] const std::vector<std::string>& List(std::string_view name) const;
  [[nodiscard]] int64_t Integer(std::string_view name, int64_t lowest, int64_t highest) const;
  [[nodiscard]] bool Switch(std::string_view name) const;
  // The position of the value among `choices`.
  [[nodiscard]] size_t Choice(std::string_view name, const std::vector<std::string>& choices) const;

  // Throws with a message that says where the value came from.
  [[noreturn]] void Refuse(std::string_view name, std::string_view problem) const;

 private:
  struct Setting {
    std::vector<std::string> values;
    std::string origin;
  };

  void ReadFile(const std::string& path);
  [[nodiscard]] const Setting& SettingFor(std::string_view name) const;

  std::map<std::string, Setting, std::less<>> settings_;
};

}  // namespace skep::cli
