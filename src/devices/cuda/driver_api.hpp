// The part of the CUDA driver API that Weft uses, so that building Weft needs no toolkit.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace weft::cuda {

using ArrayHandle = struct OpaqueArray*;
using ContextHandle = struct OpaqueContext*;
using EventHandle = struct OpaqueEvent*;
using FunctionHandle = struct OpaqueFunction*;
using GraphHandle = struct OpaqueGraph*;
using GraphExecHandle = struct OpaqueGraphExec*;
using GraphicsHandle = struct OpaqueGraphics*;
using LinkHandle = struct OpaqueLink*;
using ModuleHandle = struct OpaqueModule*;
using NodeHandle = struct OpaqueNode*;
using StreamHandle = struct OpaqueStream*;

enum class Result : int {
  success = 0,
  invalid_value = 1,
  out_of_memory = 2,
  not_initialised = 3,
  no_device = 100,
  invalid_ptx = 218,
  not_ready = 600,
  illegal_address = 700,
  peer_already_enabled = 704,
};

enum class Attribute : int {
  max_block_x = 2,
  max_block_y = 3,
  max_block_z = 4,
  warp_size = 10,
  max_registers_per_block = 12,
  clock_khz = 13,
  gpu_overlap = 15,
  multiprocessors = 16,
  kernel_timeout = 17,
  integrated = 18,
  ecc_enabled = 32,
  pci_bus = 33,
  pci_device = 34,
  l2_cache_size = 38,
  async_engines = 40,
  pci_domain = 50,
  capability_major = 75,
  capability_minor = 76,
  concurrent_managed_access = 89,
  max_shared_memory_opt_in = 97,
};

enum class FunctionAttribute : int { local_bytes = 3, max_dynamic_shared_bytes = 8 };
enum class JitOption : int {
  error_log = 5,
  error_log_size = 6,
  optimization_level = 7,
  line_info = 13
};
enum class PointerAttribute : int { memory_type = 2, range_start = 11, range_size = 12 };
enum class CaptureMode : int { global = 0, relaxed = 2 };
enum class MemoryType : int { host = 1, device = 2, unified = 4 };

constexpr unsigned stream_non_blocking = 1;
constexpr unsigned event_without_timing = 2;
constexpr unsigned host_memory_portable = 1;
constexpr unsigned attach_global = 1;
constexpr int host_as_device = -1;
constexpr int all_gl_devices = 1;
constexpr unsigned mapped_to_read = 1;
constexpr unsigned registered_as_surface = 4;
constexpr int ptx_input = 1;

struct Copy2d {
  struct Side {
    size_t x = 0;
    size_t y = 0;
    MemoryType type = MemoryType::unified;
    void* host = nullptr;
    uint64_t address = 0;
    ArrayHandle array = nullptr;
    size_t pitch = 0;
  };

  Side from;
  Side to;
  size_t bytes = 0;
  size_t rows = 0;
};

/// Pitched memory with 8-bit channels.
struct TextureResource {
  int type = 3;
  uint64_t address = 0;
  int format = 1;
  unsigned channels = 0;
  size_t width = 0;
  size_t height = 0;
  size_t pitch = 0;
  std::array<int, 24> zeros{};
};

/// Takes coordinates in pixels, clamps them to the edge, and gives channels between 0 and 1.
struct TextureSampling {
  std::array<int, 3> addressing{1, 1, 1};
  int linear = 0;
  std::array<int, 22> zeros{};
};

struct ArrayShape {
  size_t width = 0;
  size_t height = 0;
  int format = 0;
  unsigned channels = 0;
};

struct SurfaceResource {
  int type = 0;
  ArrayHandle array = nullptr;
  std::array<int, 32> zeros{};
};

struct KernelNode {
  FunctionHandle function = nullptr;
  std::array<unsigned, 3> blocks{};
  std::array<unsigned, 3> block{};
  unsigned shared_bytes = 0;
  void** parameters = nullptr;
  void** extra = nullptr;
};

// Each function is named as libcuda.so.1 exports it. All of them are in CUDA 11.4.
#define WEFT_CUDA_FUNCTIONS(X)                                                                     \
  X(cuInit, unsigned flags)                                                                        \
  X(cuDriverGetVersion, int* version)                                                              \
  X(cuGetErrorString, Result result, const char** text)                                            \
  X(cuDeviceGetCount, int* count)                                                                  \
  X(cuDeviceGet, int* device, int ordinal)                                                         \
  X(cuDeviceGetAttribute, int* value, Attribute attribute, int device)                             \
  X(cuDeviceGetName, char* name, int size, int device)                                             \
  X(cuDeviceGetUuid_v2, uint8_t* uuid, int device)                                                 \
  X(cuDeviceTotalMem_v2, size_t* bytes, int device)                                                \
  X(cuDevicePrimaryCtxRetain, ContextHandle* context, int device)                                  \
  X(cuDeviceCanAccessPeer, int* can, int device, int peer)                                         \
  X(cuCtxEnablePeerAccess, ContextHandle peer, unsigned flags)                                     \
  X(cuCtxPushCurrent_v2, ContextHandle context)                                                    \
  X(cuCtxPopCurrent_v2, ContextHandle* context)                                                    \
  X(cuThreadExchangeStreamCaptureMode, CaptureMode* mode)                                          \
  X(cuMemGetInfo_v2, size_t* available, size_t* total)                                             \
  X(cuMemAlloc_v2, uint64_t* address, size_t bytes)                                                \
  X(cuMemAllocManaged, uint64_t* address, size_t bytes, unsigned flags)                            \
  X(cuMemFree_v2, uint64_t address)                                                                \
  X(cuMemHostAlloc, void** pointer, size_t bytes, unsigned flags)                                  \
  X(cuMemFreeHost, void* pointer)                                                                  \
  X(cuMemPrefetchAsync, uint64_t address, size_t bytes, int device, StreamHandle stream)           \
  X(cuPointerGetAttributes, unsigned count, PointerAttribute* attributes, void** values,           \
    uint64_t address)                                                                              \
  X(cuMemcpyAsync, uint64_t to, uint64_t from, size_t bytes, StreamHandle stream)                  \
  X(cuMemcpy2DAsync_v2, const Copy2d* copy, StreamHandle stream)                                   \
  X(cuMemsetD8Async, uint64_t to, uint8_t value, size_t count, StreamHandle stream)                \
  X(cuMemsetD16Async, uint64_t to, uint16_t value, size_t count, StreamHandle stream)              \
  X(cuMemsetD32Async, uint64_t to, uint32_t value, size_t count, StreamHandle stream)              \
  X(cuModuleLoadDataEx, ModuleHandle* module, const void* image, unsigned count,                   \
    JitOption* options, void** values)                                                             \
  X(cuLinkCreate_v2, unsigned count, JitOption* options, void** values, LinkHandle* link)          \
  X(cuLinkAddData_v2, LinkHandle link, int kind, const void* data, size_t bytes, const char* name, \
    unsigned count, JitOption* options, void** values)                                             \
  X(cuLinkComplete, LinkHandle link, void** cubin, size_t* bytes)                                  \
  X(cuLinkDestroy, LinkHandle link)                                                                \
  X(cuModuleUnload, ModuleHandle module)                                                           \
  X(cuModuleGetFunction, FunctionHandle* function, ModuleHandle module, const char* name)          \
  X(cuFuncGetAttribute, int* value, FunctionAttribute attribute, FunctionHandle function)          \
  X(cuFuncSetAttribute, FunctionHandle function, FunctionAttribute attribute, int value)           \
  X(cuLaunchKernel, FunctionHandle function, unsigned grid_x, unsigned grid_y, unsigned grid_z,    \
    unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,                   \
    StreamHandle stream, void** parameters, void** extra)                                          \
  X(cuGraphCreate, GraphHandle* graph, unsigned flags)                                             \
  X(cuGraphDestroy, GraphHandle graph)                                                             \
  X(cuGraphAddKernelNode, NodeHandle* node, GraphHandle graph, const NodeHandle* after,            \
    size_t count, const KernelNode* kernel)                                                        \
  X(cuGraphInstantiateWithFlags, GraphExecHandle* executable, GraphHandle graph, uint64_t flags)   \
  X(cuGraphExecDestroy, GraphExecHandle executable)                                                \
  X(cuGraphExecKernelNodeSetParams, GraphExecHandle executable, NodeHandle node,                   \
    const KernelNode* kernel)                                                                      \
  X(cuGraphLaunch, GraphExecHandle executable, StreamHandle stream)                                \
  X(cuTexObjectCreate, uint64_t* texture, const TextureResource* resource,                         \
    const TextureSampling* sampling, const void* view)                                             \
  X(cuTexObjectDestroy, uint64_t texture)                                                          \
  X(cuArrayGetDescriptor_v2, ArrayShape* shape, ArrayHandle array)                                 \
  X(cuSurfObjectCreate, uint64_t* surface, const SurfaceResource* resource)                        \
  X(cuSurfObjectDestroy, uint64_t surface)                                                         \
  X(cuGLGetDevices_v2, unsigned* count, int* devices, unsigned room, int list)                     \
  X(cuGraphicsGLRegisterBuffer, GraphicsHandle* resource, unsigned buffer, unsigned flags)         \
  X(cuGraphicsGLRegisterImage, GraphicsHandle* resource, unsigned image, unsigned target,          \
    unsigned flags)                                                                                \
  X(cuGraphicsUnregisterResource, GraphicsHandle resource)                                         \
  X(cuGraphicsResourceSetMapFlags_v2, GraphicsHandle resource, unsigned flags)                     \
  X(cuGraphicsMapResources, unsigned count, GraphicsHandle* resources, StreamHandle stream)        \
  X(cuGraphicsUnmapResources, unsigned count, GraphicsHandle* resources, StreamHandle stream)      \
  X(cuGraphicsResourceGetMappedPointer_v2, uint64_t* address, size_t* bytes,                       \
    GraphicsHandle resource)                                                                       \
  X(cuGraphicsSubResourceGetMappedArray, ArrayHandle* array, GraphicsHandle resource,              \
    unsigned index, unsigned level)                                                                \
  X(cuStreamCreate, StreamHandle* stream, unsigned flags)                                          \
  X(cuStreamDestroy_v2, StreamHandle stream)                                                       \
  X(cuStreamQuery, StreamHandle stream)                                                            \
  X(cuStreamSynchronize, StreamHandle stream)                                                      \
  X(cuStreamWaitEvent, StreamHandle stream, EventHandle event, unsigned flags)                     \
  X(cuEventCreate, EventHandle* event, unsigned flags)                                             \
  X(cuEventDestroy_v2, EventHandle event)                                                          \
  X(cuEventRecord, EventHandle event, StreamHandle stream)                                         \
  X(cuEventQuery, EventHandle event)                                                               \
  X(cuEventSynchronize, EventHandle event)                                                         \
  X(cuEventElapsedTime, float* milliseconds, EventHandle start, EventHandle end)

} // namespace weft::cuda
