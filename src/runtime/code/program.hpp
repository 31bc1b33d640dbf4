#pragma once

#include "artifact/binary.hpp"
#include "runtime/code/loaded_program.hpp"
#include "support/error.hpp"

namespace weft {

class Program : public Object<_cl_program, Tag::program> {
public:
  enum class Origin : uint8_t { source, il, binary, link };

  /// What the program is on one device.
  struct Build {
    cl_build_status status = CL_BUILD_NONE;
    std::string options;
    std::string log;
    std::shared_ptr<const ProgramBinary> binary;
    std::shared_ptr<LoadedProgram> loaded; ///< Only for an executable that has been built
  };

  using Devices = std::span<const Ref<DeviceHandle>>;

  /// `text` is the source or the IL.
  Program(Context& context, std::vector<Ref<DeviceHandle>> devices, Origin origin, Bytes text = {});

  Context& context() const { return *context_; }
  const std::vector<Ref<DeviceHandle>>& devices() const { return devices_; }
  /// Also for their sub-devices.
  bool is_for(const DeviceHandle& device) const;
  Origin origin() const { return origin_; }
  const Bytes& text() const { return text_; }
  /// A copy, since another thread may be building. A sub-device without a build has its parent's.
  Build build_on(const DeviceHandle& device) const;

  void set_binary(const DeviceHandle& device, ProgramBinary binary);
  void specialise(uint32_t id, std::string_view value);

  /// Builds for each device with `request`, whose input and target this fills in. Throws if the
  /// build can't start, and returns the failure of one that did.
  std::optional<Error> build(Devices devices, BuildRequest request);
  /// Of a new program. `modules` are the inputs for that device.
  std::optional<Error> link(const Ref<DeviceHandle>& device, std::vector<Bytes> modules,
                            const std::string& options);

  /// For each of devices(): the executable or null.
  std::vector<std::shared_ptr<LoadedProgram>> executables() const;
  /// Throws if there is no executable.
  std::vector<std::string> kernel_names() const;

  /// While there are any, the program can't be built again.
  std::atomic<uint32_t> attached_kernels = 0;

private:
  size_t index_of(const DeviceHandle& device) const;
  void begin_builds(Devices devices, const BuildRequest& request);
  std::optional<Error> record(DeviceHandle& device, const BuildRequest& request,
                              const BuildReply& reply);

  Ref<Context> context_;
  std::vector<Ref<DeviceHandle>> devices_;
  Origin origin_;
  Bytes text_;
  std::map<uint32_t, uint32_t> constant_sizes_;

  mutable std::mutex mutex_;
  std::vector<Build> builds_; ///< For each of devices_
  std::vector<std::shared_ptr<const ProgramBinary>> given_binaries_;
  std::map<uint32_t, Bytes> constants_;
};

} // namespace weft
