#include "devices/cuda/card_properties.hpp"

#include "artifact/language.hpp"
#include "artifact/ptx_launch.hpp"
#include "artifact/ptx_target.hpp"

#include <CL/cl_ext.h>

namespace weft::cuda {
namespace {

// NVIDIA's driver answers these too, though the extension's text does not list them.
constexpr uint32_t async_engine_count_nv = 0x4007;
constexpr uint32_t pci_bus_id_nv = 0x4008;
constexpr uint32_t pci_slot_id_nv = 0x4009;
constexpr uint32_t pci_domain_id_nv = 0x400A;

constexpr const char* vendor = "NVIDIA Corporation";
constexpr uint32_t nvidia_vendor_id = 0x10DE;

template <class Value>
Bytes bytes_of(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::map<uint32_t, Bytes> extension_queries(const CardProperties& card) {
  const cl_device_pci_bus_info_khr bus{card[Attribute::pci_domain], card[Attribute::pci_bus],
                                       card[Attribute::pci_device], 0};
  return {
      {CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, bytes_of(card[Attribute::capability_major])},
      {CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, bytes_of(card[Attribute::capability_minor])},
      {CL_DEVICE_REGISTERS_PER_BLOCK_NV, bytes_of(card[Attribute::max_registers_per_block])},
      {CL_DEVICE_WARP_SIZE_NV, bytes_of(card[Attribute::warp_size])},
      {CL_DEVICE_GPU_OVERLAP_NV, bytes_of(card[Attribute::gpu_overlap])},
      {CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV, bytes_of(card[Attribute::kernel_timeout])},
      {CL_DEVICE_INTEGRATED_MEMORY_NV, bytes_of(card[Attribute::integrated])},
      {async_engine_count_nv, bytes_of(card[Attribute::async_engines])},
      {pci_bus_id_nv, bytes_of(bus.pci_bus)},
      {pci_slot_id_nv, bytes_of(bus.pci_device << 3 | bus.pci_function)},
      {pci_domain_id_nv, bytes_of(bus.pci_domain)},
      {CL_DEVICE_PCI_BUS_INFO_KHR, bytes_of(bus)},
  };
}

} // namespace

CardProperties::CardProperties(int ordinal) {
  start_cuda();
  check(driver().cuDeviceGet(&handle_, ordinal), "be found");
}

uint32_t CardProperties::operator[](Attribute attribute) const {
  int value = 0;
  check(driver().cuDeviceGetAttribute(&value, attribute, handle_), "describe itself");
  return value;
}

unsigned CardProperties::sm() const {
  return 10 * (*this)[Attribute::capability_major] + (*this)[Attribute::capability_minor];
}

DeviceInfo CardProperties::info() const {
  const CardProperties& card = *this;
  std::array<char, 256> name{};
  std::array<uint8_t, 16> uuid{};
  size_t memory = 0;
  check(driver().cuDeviceGetName(name.data(), name.size(), handle_), "describe itself");
  // The first version gives a MIG instance the UUID of its card.
  check(driver().cuDeviceGetUuid_v2(uuid.data(), handle_), "describe itself");
  check(driver().cuDeviceTotalMem_v2(&memory, handle_), "describe itself");
  return {
      .name = name.data(),
      .vendor = vendor,
      .vendor_id = nvidia_vendor_id,
      .uuid = uuid,
      .target = ptx_target(sm(), driver().version),
      .compute_units = card[Attribute::multiprocessors],
      .clock_mhz = card[Attribute::clock_khz] / 1000,
      .max_group_size = max_block_size,
      .max_local_size = {card[Attribute::max_block_x], card[Attribute::max_block_y],
                         card[Attribute::max_block_z]},
      .global_memory = memory,
      .max_allocation = memory / 2,
      .max_constant_buffer = 64 << 20,
      .max_argument_block = max_argument_block,
      .local_memory = card[Attribute::max_shared_memory_opt_in] - shared_memory_reserve,
      .cache_size = card[Attribute::l2_cache_size],
      .cache_line = 128,
      .launch_ns = 2000,
      .bytes_per_ns = 16 * card[Attribute::multiprocessors],
      .dedicated_local_memory = true,
      .error_correction = card[Attribute::ecc_enabled] != 0,
      .extensions = nvidia_extensions(),
      .extension_queries = extension_queries(card),
  };
}

DeviceInfo describe_missing_card(const std::string& obstacle) {
  return {.name = "Unavailable NVIDIA GPU: " + obstacle,
          .obstacle = obstacle,
          .vendor = vendor,
          .vendor_id = nvidia_vendor_id,
          .target = ptx_target(oldest_sm),
          .max_group_size = 1,
          .max_local_size = {1, 1, 1}};
}

} // namespace weft::cuda
