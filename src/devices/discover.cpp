#include "devices/cuda/discover.hpp"
#include "artifact/finding.hpp"
#include "devices/check/device.hpp"
#include "devices/cpu/device.hpp"
#include "support/settings.hpp"

namespace weft {

std::vector<std::unique_ptr<Device>> discover_devices() {
  if (settings().inspecting())
    return check::make_devices(std::max(settings().discrete_devices, 1U));
  std::vector<std::unique_ptr<Device>> devices;
  if (checking_on_card()) {
    devices = cuda::discover();
    if (!devices.empty())
      report_start();
    return devices;
  }
  if (settings().gpu_devices)
    devices = cuda::discover();
  if (settings().cpu_device)
    devices.push_back(cpu::make_host_device());
  for (unsigned index = 0; index < settings().discrete_devices; ++index)
    devices.push_back(cpu::make_discrete_device(index, settings().discrete_devices));
  return devices;
}

} // namespace weft
