#pragma once

#include "runtime/memory/storage.hpp"

namespace weft {

class GlBridge;
struct GlObject;

/// How an image's pixels lie in its memory object.
struct ImageLayout {
  cl_mem_object_type type = 0;
  cl_image_format format{};
  uint32_t pixel_size = 0;
  Size3 extent{1, 1, 1}; ///< Width, height, and slices or layers, as in ImageDescriptor
  uint64_t row_pitch = 0;
  uint64_t slice_pitch = 0;
  bool padded = false; ///< By Weft, for textures; only a map shows the application that pitch
};

/// A buffer or an image: a view of some storage.
class Memory : public Object<_cl_mem, Tag::memory> {
public:
  /// A region that the application has mapped.
  struct Mapping {
    void* pointer;
    Interval bytes;
    bool writes;
  };

  /// With storage of its own. `host_pointer` is for CL_MEM_USE_HOST_PTR.
  Memory(Context& context, cl_mem_flags flags, uint64_t size, void* host_pointer);
  /// A view of part of `parent`.
  Memory(Memory& parent, cl_mem_flags flags, uint64_t offset, uint64_t size);
  ~Memory() override;

  Context& context() const { return *context_; }
  Memory* parent() const { return parent_.get(); }
  Storage& storage() const { return *storage_; }
  /// In the storage.
  uint64_t offset() const { return offset_; }
  uint64_t size() const { return size_; }
  cl_mem_flags flags() const { return flags_; }
  /// Null without CL_MEM_USE_HOST_PTR.
  void* host_pointer() const { return host_pointer_; }
  /// Expires with the object. Kernels hold no references to their arguments.
  std::weak_ptr<void> liveness() const { return liveness_; }

  /// Allocates a buffer's copy on every device, and lets kernels find it by those addresses.
  void publish_addresses();
  /// Whether that has been done to it or to its parent.
  bool has_addresses() const { return parent_ ? parent_->has_addresses() : has_addresses_; }
  /// For each device of the context.
  std::vector<Address> device_addresses() const;

  void add_mapping(Mapping mapping);
  std::optional<Mapping> take_mapping(const void* pointer);
  size_t mappings() const;

  // Set before the application gets the object.
  std::optional<ImageLayout> image;
  std::shared_ptr<const GlObject> gl; ///< The one that it mirrors
  std::vector<cl_mem_properties> properties;

  std::shared_ptr<GlBridge> gl_bridge; ///< Made on first need, by the OpenGL context's thread
  DestructorCallbacks destructor_callbacks;

private:
  Ref<Context> context_;
  Ref<Memory> parent_;
  std::shared_ptr<Storage> storage_;
  uint64_t offset_ = 0;
  uint64_t size_;
  cl_mem_flags flags_;
  void* host_pointer_;
  bool has_addresses_ = false;
  std::shared_ptr<void> liveness_ = std::make_shared<char>();
  mutable std::mutex mutex_;
  std::multimap<const void*, Mapping> mappings_;
};

class Sampler : public Object<_cl_sampler, Tag::sampler> {
public:
  explicit Sampler(Context& context) : context_(&context) {}

  Context& context() const { return *context_; }
  /// The CLK_* flags of OpenCL C.
  uint32_t flags() const;

  cl_bool normalised = CL_TRUE;
  cl_addressing_mode addressing = CL_ADDRESS_CLAMP;
  cl_filter_mode filter = CL_FILTER_NEAREST;
  std::vector<cl_sampler_properties> properties;

private:
  Ref<Context> context_;
};

} // namespace weft
