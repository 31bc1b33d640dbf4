// The first of the compiler's two jobs: from source, SPIR-V or modules to one portable module.
#pragma once

#include "artifact/program_info.hpp"
#include "artifact/target.hpp"

#include <map>
#include <optional>

namespace weft {

/// The numbers are stored in program binaries.
enum class ModuleKind : uint8_t { object = 1, library = 2, executable = 3 };

struct BuildRequest {
  enum class Input : uint8_t { source, spirv, modules };

  Target target;
  Input input = Input::source;
  ModuleKind goal = ModuleKind::executable;
  /// As the application wrote them: compiler options, or linker options if `linking`.
  std::string options;
  bool linking = false;  ///< The request comes from clLinkProgram
  std::string directory; ///< Where relative include paths start

  Bytes source; ///< OpenCL C or SPIR-V
  std::string source_name = "program.cl";
  std::map<std::string, std::string> headers; ///< By include name
  std::map<uint32_t, Bytes> specialisation_constants;
  std::vector<Bytes> modules; ///< Bitcode from earlier replies, also those of earlier releases

  template <class Archive>
  void serialize(Archive& archive) {
    archive(target, input, goal, options, linking, directory, source, source_name, headers,
            specialisation_constants, modules);
  }
};

/// A file that a build looked for.
struct Dependency {
  std::string path;                  ///< Absolute
  std::optional<std::string> digest; ///< Of its content; none if there was no such file

  template <class Archive>
  void serialize(Archive& archive) {
    archive(path, digest);
  }
};

struct BuildReply {
  enum class Status : uint8_t { success, failure, invalid_options, unknown_option, invalid_module };

  Status status = Status::failure;
  std::string log;
  Bytes module;     ///< Unoptimised spir64 bitcode, which also records the options that affect code
  ProgramInfo info; ///< For an executable
  std::vector<Dependency> dependencies;
  bool cacheable = true;             ///< False if the result depends on the time of day
  bool depends_on_directory = false; ///< It looked for a file, or records where its source is

  template <class Archive>
  void serialize(Archive& archive) {
    archive(status, log, module, info, dependencies, cacheable, depends_on_directory);
  }
};

} // namespace weft
