// All that the runtime knows about a device, and all that a device knows about the runtime.
#pragma once

#include "artifact/code.hpp"
#include "artifact/program_info.hpp"
#include "runtime/device/device_info.hpp"
#include "runtime/device/task.hpp"

#include <atomic>
#include <memory>
#include <optional>
#include <span>

namespace weft {

class CodeSource;

/// The best code for a variant that has quick code so far. It is thread-safe.
class Successor {
public:
  /// Tells it how long the quick code has run. When that is enough, it is made in the background.
  virtual void charge(uint64_t ns) noexcept = 0;
  /// Null until it is there.
  virtual const Executable* executable() const noexcept = 0;

protected:
  ~Successor() = default;
};

/// Machine code that a device has loaded.
class Executable {
public:
  virtual ~Executable() = default;

  /// Called before its first launch, if KernelCode::has_forms.
  virtual void draw_on(const std::shared_ptr<const CodeSource>& /*source*/) {}

  /// Unlike its address, this is never another's.
  const uint64_t serial = count++;
  Successor* successor = nullptr; ///< For quick code, and as long-lived

private:
  static inline std::atomic<uint64_t> count = 1;
};

/// An OpenGL object in a device's own memory. Its methods need a current OpenGL context that shares
/// the object, and change none of that context's state.
class GlLink {
public:
  enum class Direction : uint8_t { from_gl, to_gl };

  virtual ~GlLink() = default;

  /// The object is the device's from the first of these to the second. Taking follows OpenGL's
  /// earlier commands, and each does nothing if the object is already there for that purpose.
  virtual void take(bool to_change) = 0;
  virtual void give_back() = 0;

  // These need the object to be taken.
  /// Where kernels can use its bytes in place, which may differ each time; 0 if they cannot.
  virtual Address address() = 0;
  /// Copies between the object and memory from Device::allocate.
  virtual void copy(Direction direction, Address own) = 0;

  /// Waits for what the calls above have begun.
  virtual void finish() = 0;
  /// Not the destructor's job, since the display may have closed by then.
  virtual void close() noexcept = 0;
};

struct GlPlane {
  uint32_t pixel_size = 0;
  uint64_t width = 0;
  uint64_t height = 0;
  uint64_t row_pitch = 0; ///< Of the device's copy
};

/// Vector loads on a CPU may run this far past the end of a block of host memory.
constexpr uint64_t readable_slack = 256;

/// An allocation that a device's driver knows, whichever library in the process has made it.
struct DriverMemory {
  Address end = 0;
  bool on_device = false; ///< The device should make the copies, as for Place::on_device
  bool is_freed = false;  ///< Only the checker remembers
};

/// Methods are thread-safe and report failure by throwing Error.
class Device {
public:
  virtual ~Device() = default;

  /// A CL_DEVICE_TYPE_* bit. Unlike most here, it must not start a driver or a thread.
  virtual uint64_t type() const = 0;
  virtual const DeviceInfo& info() = 0;
  /// Whether info() has already met an obstacle. It starts nothing either.
  virtual bool has_failed() { return false; }

  /// Memory of the device's own, aligned to max_alignment. Unused if it shares the host's.
  virtual Address allocate(uint64_t size) = 0;
  virtual void free(Address address, uint64_t size) noexcept = 0;

  enum class HostMemory {
    fast_transfer, ///< The device copies to and from it at full speed
    shared,        ///< Kernels and the host both use it, at the same address
    resident,      ///< The same, and it stays in the host's memory
  };
  /// Null if ordinary memory serves the purpose equally well. Beside a CPU, it needs
  /// readable_slack.
  virtual std::shared_ptr<void> allocate_host(uint64_t /*size*/, HostMemory /*purpose*/) {
    return nullptr;
  }
  /// None for ordinary memory.
  virtual std::optional<DriverMemory> identify(Address /*address*/) { return std::nullopt; }
  /// Moves shared memory to the device or to the host, if it can. That changes no byte.
  virtual void migrate(Address /*address*/, uint64_t /*size*/, bool /*to_host*/) {}

  /// Whether a Copy of this device's can take bytes straight from the other's own memory.
  virtual bool reaches(Device& /*other*/) noexcept { return false; }

  /// Whether the thread's current OpenGL context keeps its objects in this device's own memory.
  virtual bool hosts_current_gl() { return false; }
  /// These two are only called if so, and give null for an object that the device cannot reach.
  virtual std::unique_ptr<GlLink> link_gl_buffer(uint32_t /*name*/, uint64_t /*offset*/,
                                                 uint64_t /*size*/) {
    return nullptr;
  }
  /// The first level of a 2D texture, or a renderbuffer.
  virtual std::unique_ptr<GlLink> link_gl_plane(uint32_t /*name*/, uint32_t /*target*/,
                                                const GlPlane& /*plane*/) {
    return nullptr;
  }

  /// The local size for a launch that names none. It divides the global size.
  virtual Size3 choose_local_size(const KernelInfo& kernel, const Range& range) = 0;
  /// Drops the facts that would not make this kernel faster here, so that fewer variants are made.
  virtual void trim(const KernelInfo& kernel, Variant& variant) = 0;
  virtual std::unique_ptr<Executable> load(const KernelInfo& kernel, const KernelCode& code) = 0;

  /// Whether the launch costs so little more than starting it that it should be in a Sequence.
  virtual bool is_brief(const Launch& /*launch*/) { return false; }

  /// Starts a task, which the caller keeps alive until it is told that the task has finished. That
  /// may happen on any thread, even before this returns, so the caller holds no lock.
  ///
  /// A device that can order tasks by itself returns a ticket. A task whose unfinished predecessors
  /// all have tickets of this device may be submitted at once, with those tickets in `after`; it
  /// fails if one of them does.
  virtual std::optional<Ticket> submit(Task& task, std::span<const Ticket> after) noexcept = 0;

  /// Called by an application's thread before it sleeps until `status` is zero or less. The device
  /// may use the thread to do or retire work. It returns when the wait is over, or sooner.
  virtual void assist(const std::atomic<int32_t>& status) noexcept = 0;

  /// A device that uses at most `count` of this one's compute units at once, and ends before it.
  /// Only called if DeviceInfo::partitionable.
  virtual std::unique_ptr<Device> partition(uint32_t /*count*/) { return nullptr; }
};

/// The devices that WEFT_DEVICES selects, the default one first. Defined beside the devices.
std::vector<std::unique_ptr<Device>> discover_devices();

} // namespace weft
