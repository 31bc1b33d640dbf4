#include "devices/cuda/pixel_mover.hpp"

#include "devices/cuda/grid.hpp"
#include "devices/cuda/module.hpp"
#include "devices/cuda/pixel_kernel.hpp"

namespace weft::cuda {

void PixelMover::copy(GlLink::Direction direction, ArrayHandle array, Address rows,
                      const GlPlane& plane, StreamHandle stream) {
  constexpr uint64_t block_x = 32, block_y = 8;
  const FunctionHandle kernel = kernel_for(plane.pixel_size);
  PixelParameters parameters{.rows = rows,
                             .row_pitch = plane.row_pitch,
                             .width = static_cast<uint32_t>(plane.width),
                             .height = static_cast<uint32_t>(plane.height),
                             .writes_surface = direction == GlLink::Direction::to_gl};
  const SurfaceResource resource{.array = array};
  check(driver().cuSurfObjectCreate(&parameters.surface, &resource), "reach an OpenGL image");
  void* parameter = &parameters;
  Result result = driver().cuLaunchKernel(kernel, divide_up(plane.width, block_x),
                                          divide_up(plane.height, block_y * pixels_of_thread), 1,
                                          block_x, block_y, 1, 0, stream, &parameter, nullptr);
  if (result == Result::success)
    result = driver().cuStreamSynchronize(stream);
  driver().cuSurfObjectDestroy(parameters.surface);
  check(result, "copy an OpenGL image");
}

FunctionHandle PixelMover::kernel_for(uint32_t pixel_size) {
  const std::lock_guard lock(mutex_);
  FunctionHandle& kernel = kernels_[pixel_size];
  if (!kernel)
    kernel = load_entry(pixel_ptx(pixel_size), pixel_entry).function;
  return kernel;
}

} // namespace weft::cuda
