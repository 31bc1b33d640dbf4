#include "spirv.hpp"

#include "fixture.hpp"
#include "print.hpp"

#include <spirv-tools/libspirv.hpp>

#include <algorithm>
#include <bit>
#include <sstream>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace weft::random {
namespace {

/// With this weft-clang-spirv reports an error in the source or the options.
constexpr int refused_status = 2;
constexpr rlim_t patience_seconds = 20;

class MemoryFile {
public:
  explicit MemoryFile(const std::string& content = "") {
    if (pwrite(descriptor, content.data(), content.size(), 0) != std::ssize(content))
      throw std::system_error(errno, std::generic_category(), "cannot make a file for Clang");
  }
  ~MemoryFile() { close(descriptor); }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;

  std::string content() const {
    std::string bytes(lseek(descriptor, 0, SEEK_END), 0);
    bytes.resize(std::max<ssize_t>(0, pread(descriptor, bytes.data(), bytes.size(), 0)));
    return bytes;
  }

  const int descriptor = memfd_create("clang", MFD_CLOEXEC);
};

std::vector<std::string> command_for(const Program& program, const char* action) {
  // Kernels read memory through pointers of other types.
  std::vector<std::string> words{test::build_directory() / "bin/weft-clang-spirv",
                                 action,
                                 "-w",
                                 "-relaxed-aliasing",
                                 *program.spirv_level,
                                 "-mllvm",
                                 "--spirv-ext=+SPV_EXT_shader_atomic_float_add"};
  std::istringstream options(program.options);
  for (std::string word; options >> word;)
    if (!word.starts_with("-cl-weft-"))
      words.push_back(word);
  return words;
}

/// Empty if Clang crashes or gives up.
std::string run_clang(const Program& program, const char* action) {
  std::vector<std::string> words = command_for(program, action);
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  const MemoryFile source(source_of(program)), output, errors;
  const pid_t child = fork();
  if (child == 0) {
    const rlimit time{patience_seconds, patience_seconds}, no_core{};
    setrlimit(RLIMIT_CPU, &time);
    setrlimit(RLIMIT_CORE, &no_core);
    dup2(source.descriptor, STDIN_FILENO);
    dup2(output.descriptor, STDOUT_FILENO);
    dup2(errors.descriptor, STDERR_FILENO);
    execv(arguments[0], arguments.data());
    _exit(refused_status);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child ||
      (WIFEXITED(status) && WEXITSTATUS(status) >= refused_status))
    throw std::logic_error(words[0] + " failed\n" + errors.content());
  return status == 0 ? output.content() : "";
}

/// The optimiser narrows a counter that is masked with 3 to `i2`. The back end makes that 8 bits
/// wide again, and forgets that it wraps.
bool counts_in_odd_widths(const Program& program) {
  const std::string code = run_clang(program, "-emit-llvm");
  for (unsigned bits = 2; bits < 64; ++bits)
    if ((bits < 8 || !std::has_single_bit(bits)) &&
        code.find("= phi i" + std::to_string(bits) + " ") != std::string::npos)
      return true;
  return false;
}

} // namespace

Words spirv_of(const Program& program) {
  const std::string bytes = run_clang(program, "-emit-obj");
  Words module(bytes.size() / sizeof(uint32_t));
  std::copy_n(bytes.begin(), module.size() * sizeof(uint32_t),
              reinterpret_cast<char*>(module.data()));
  return module;
}

std::string fault_of_clang(const Program& program) {
  if (!program.spirv_level)
    return "";
  const Words module = spirv_of(program);
  if (module.empty())
    return "Clang's back end fails";
  if (counts_in_odd_widths(program))
    return "Clang's back end mistranslates a counter of an odd width";
  std::string fault;
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  tools.SetMessageConsumer([&](spv_message_level_t /*level*/, const char* /*source*/,
                               const spv_position_t& /*position*/,
                               const char* message) { fault = message; });
  return tools.Validate(module) ? ""
                                : "Clang's module is invalid: " + fault.substr(0, fault.find('\n'));
}

} // namespace weft::random
