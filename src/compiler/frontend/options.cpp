#include "compiler/frontend/options.hpp"

#include <llvm/ADT/StringExtras.h>

namespace weft::compiler {

using namespace llvm;

namespace {

/// Whether a single quote after `word` opens a group. In a path such as o'brien it does not.
bool opens_single_quote(StringRef word, StringRef rest, bool in_definition) {
  return rest.contains('\'') && (word.empty() || word == "-I" || word == "-D" || in_definition);
}

std::string take_word(StringRef& text, bool after_define) {
  std::string word;
  bool quoted = false;
  while (!text.empty() && (quoted || !isSpace(text.front()))) {
    const char next = text.front();
    text = text.drop_front();
    const bool in_definition =
        (after_define || word.starts_with("-D")) && StringRef(word).contains('=');
    if (next == '\\' && !text.empty() && StringRef("\"\\ ").contains(text.front())) {
      word += text.front();
      text = text.drop_front();
    } else if (next == '"') {
      quoted = !quoted;
    } else if (next == '\'' && !quoted && opens_single_quote(word, text, in_definition)) {
      const size_t end = text.starts_with("\\''") ? 2 : text.find('\'');
      word += in_definition ? "'" + text.take_front(end + 1).str() : text.take_front(end).str();
      text = text.drop_front(end + 1);
    } else {
      word += next;
    }
  }
  if (quoted)
    throw OptionError("a double quote in the options is not closed");
  return word;
}

/// The options that concern the generated code. False if `word` is none of them.
bool take_code_option(StringRef word, BuildOptions& options) {
  if (word == "-cl-denorms-are-zero")
    options.code.flush_denormals = 1;
  else if (word == "-cl-weft-reproducible")
    options.code.reproducible = 1;
  else if (word == "-cl-weft-no-vectorise")
    options.code.no_vectorise = 1;
  else if (word == "-cl-weft-always-vectorise")
    options.code.always_vectorise = 1;
  else if (word == "-cl-weft-other-lanes")
    options.code.other_lanes = 1;
  else if (word == "-cl-weft-keep-calls")
    options.code.keep_calls = 1;
  else if (word == "-cl-weft-verify-facts")
    options.code.verify_facts = 1;
  else if (is_contained({"-cl-no-signed-zeros", "-cl-unsafe-math-optimizations",
                         "-cl-finite-math-only", "-cl-fast-relaxed-math"},
                        word))
    options.clang.push_back(word.str());
  else
    return word == "-cl-no-subgroup-ifp" || word == "-cl-no-signed-zeroes";
  return true;
}

void take_standard(StringRef name, BuildOptions& options) {
  options.standard = name.upper();
  if (!is_contained(
          {"CL1.0", "CL1.1", "CL1.2", "CL2.0", "CL3.0", "CL3.1", "CLC++", "CLC++1.0", "CLC++2021"},
          options.standard))
    throw UnknownOption("-cl-std takes CL1.0, CL1.1, CL1.2, CL2.0, CL3.0, CL3.1, CLC++1.0 or "
                        "CLC++2021, not '" +
                        name.str() + "'");
}

void take_register_limit(StringRef count, BuildOptions& options) {
  if (count.getAsInteger(10, options.code.max_registers))
    throw OptionError("-cl-nv-maxrregcount takes a number, not '" + count.str() + "'");
}

/// The options that Clang's own messages advise. False if `word` is none of them.
bool take_advised_option(StringRef word, BuildOptions& options) {
  const auto [name, value] = word.split('=');
  const bool is_two_words = name == "-fbracket-depth" || name == "-ferror-limit";
  const bool is_limit =
      is_two_words ||
      is_contained({"-fconstexpr-backtrace-limit", "-fconstexpr-depth", "-fconstexpr-steps",
                    "-fmacro-backtrace-limit", "-foperator-arrow-depth",
                    "-ftemplate-backtrace-limit", "-ftemplate-depth"},
                   name);
  if (unsigned number = 0; is_limit && value.getAsInteger(10, number))
    throw OptionError("write " + name.str() + "=N with a number, not '" + word.str() + "'");
  if (is_two_words)
    options.clang.insert(options.clang.end(), {name.str(), value.str()});
  else if (is_limit ||
           is_contained({"-faligned-allocation", "-fblocks", "-fdeclspec", "-fenable-matrix",
                         "-ffixed-point", "-fms-extensions", "-fsafe-buffer-usage-suggestions",
                         "-fshow-overloads=all", "-fshow-overloads=best"},
                        word))
    options.clang.push_back(word.str());
  else
    return false;
  return true;
}

/// The compiler's other options that are one word. False if `word` is none of them.
bool take_compiler_option(StringRef word, BuildOptions& options) {
  if (word.consume_front("-cl-std="))
    take_standard(word, options);
  else if (word.consume_front("-cl-nv-maxrregcount="))
    take_register_limit(word, options);
  else if (word == "-cl-opt-disable")
    options.code.no_optimise = 1;
  else if (word == "-g")
    options.code.debug = 1;
  else if (word == "-cl-fp32-correctly-rounded-divide-sqrt")
    options.code.exact_divide_sqrt = 1;
  else if (word == "-cl-uniform-work-group-size")
    options.uniform_groups = true;
  else if (word == "-cl-mad-enable")
    options.clang.insert(options.clang.end(), {word.str(), "-ffp-contract=fast-honor-pragmas"});
  else if (word == "-cl-single-precision-constant" || word == "-w" ||
           (word.starts_with("-W") && word.size() > 2 && !word.contains(',')))
    options.clang.push_back(word.str());
  else
    return word.starts_with("-cl-nv-") ||
           is_contained({"-cl-kernel-arg-info", "-cl-strict-aliasing", "-O0", "-O1", "-O2", "-O3"},
                        word);
  return true;
}

/// False unless `word` is the path of a file to link, as its ending shows.
bool take_file(StringRef word, BuildOptions& options) {
  const StringRef unversioned = word.contains(".so.") ? word.rtrim(".0123456789") : word;
  const bool is_c = word.ends_with(".c");
  if (word.starts_with("-") ||
      !(is_c || word.ends_with(".o") || word.ends_with(".a") || unversioned.ends_with(".so")))
    return false;
  if (auto& files = is_c ? options.c_files : options.host_files; !is_contained(files, word))
    files.push_back(word.str());
  return true;
}

} // namespace

std::vector<std::string> split_options(std::string_view text) {
  std::vector<std::string> words;
  for (StringRef rest = StringRef(text).ltrim(); !rest.empty(); rest = rest.ltrim())
    words.push_back(take_word(rest, !words.empty() && words.back() == "-D"));
  return words;
}

BuildOptions parse_options(std::string_view text, bool linking) {
  BuildOptions options;
  const std::vector<std::string> words = split_options(text);
  for (auto next = words.begin(); next != words.end();) {
    const StringRef word = *next++;
    const auto value = [&]() -> const std::string& {
      if (next == words.end())
        throw OptionError("the option " + word.str() + " needs a value");
      return *next++;
    };
    if (word.empty() || take_code_option(word, options) || take_advised_option(word, options) ||
        take_file(word, options))
      continue;
    if (linking && (word == "-create-library" || word == "-enable-link-options")) {
      if (!is_contained(words, "-create-library"))
        throw OptionError("-enable-link-options needs -create-library");
    } else if (is_contained({"-D", "-U", "-I"}, word.take_front(2))) {
      options.clang.push_back(word.take_front(2).str());
      options.clang.push_back(word.size() > 2 ? word.drop_front(2).str() : value());
    } else if (word == "-cl-nv-maxrregcount") {
      take_register_limit(value(), options);
    } else if (!take_compiler_option(word, options)) {
      throw UnknownOption(
          "unknown option '" + word.str() + "'" +
          (word.starts_with("-") ? "" : "; a file to link ends in .c, .o, .a or .so"));
    }
  }
  return options;
}

} // namespace weft::compiler
