#pragma once

#include "compiler/common/code_options.hpp"

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace weft::compiler {

class OptionError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// An option, or a language, that Weft does not have. Applications try those of other platforms.
class UnknownOption : public OptionError {
public:
  using OptionError::OptionError;
};

struct BuildOptions {
  std::string standard = "CL1.2"; ///< As after -cl-std=
  bool uniform_groups = false;
  std::vector<std::string> clang; ///< Arguments that Clang's front end takes as they are
  std::vector<std::string> c_files;
  std::vector<std::string> host_files; ///< Object files and libraries
  CodeOptions code;
};

/// Cuts at white space. Double quotes group and are removed; a backslash before a double quote, a
/// space or a backslash makes that one ordinary. A pair of single quotes groups too, and is removed
/// only around a whole word or a path, so that -DLETTER='a' stays a character. Throws OptionError.
std::vector<std::string> split_options(std::string_view text);

/// The linker also takes all that the compiler does, since applications pass one string to both.
/// Throws OptionError.
BuildOptions parse_options(std::string_view text, bool linking);

} // namespace weft::compiler
