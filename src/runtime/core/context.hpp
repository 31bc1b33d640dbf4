#pragma once

#include "runtime/core/callbacks.hpp"
#include "runtime/core/platform.hpp"
#include "runtime/core/sync.hpp"

namespace weft {

/// A memory that can hold a copy of a buffer: the host's, or one device's own.
using Location = uint32_t;
constexpr Location host_location = 0;

class GlContext;
class Queue;
class SvmAllocations;
namespace races {
class Order;
}

class Context : public Object<_cl_context, Tag::context> {
public:
  using Notify = void(CL_CALLBACK*)(const char*, const void*, size_t, void*);

  Context(std::vector<Ref<DeviceHandle>> devices, std::vector<cl_context_properties> properties,
          Notify notify, void* user_data, std::shared_ptr<SvmAllocations> svm);
  ~Context() override { destructor_callbacks.run(); }

  const std::vector<Ref<DeviceHandle>>& devices() const { return devices_; }
  const std::vector<cl_context_properties>& properties() const { return properties_; }
  bool contains(const DeviceHandle& device) const;
  bool any_device_has(std::string_view feature) const;
  /// The largest allocation that some device takes.
  uint64_t max_allocation() const;

  Location locations() const { return owners_.size(); }
  Location location_of(const DeviceHandle& device) const;
  /// Not for the host's location.
  Device& owner_of(Location location) const { return *owners_[location]; }

  /// Sends a message to the application's callback and to the log.
  void report(const std::string& message) const;

  /// Guards the edges between the context's events, and its queues' lists of commands.
  BriefMutex graph_mutex;
  std::vector<Queue*> queues; ///< Under that mutex
  /// Unsettled user events and native kernels: the events that may be waiting for the application.
  std::atomic<uint32_t> gates = 0;
  const std::shared_ptr<SvmAllocations> svm;
  std::shared_ptr<races::Order> order; ///< Null unless `weft check` looks for races
  std::shared_ptr<GlContext> gl;       ///< Null unless it shares objects with OpenGL
  Ref<DeviceHandle> gl_device;         ///< The one of its devices that OpenGL draws on, if any
  DestructorCallbacks destructor_callbacks;

private:
  std::vector<Ref<DeviceHandle>> devices_;
  std::vector<Device*> owners_{nullptr};
  std::vector<cl_context_properties> properties_;
  Notify notify_;
  void* user_data_;
};

} // namespace weft
