#pragma once

#include "compiler/cpu/scalar/bind_launch.hpp"

namespace weft::compiler::cpu {

/// Lays the lanes along dimension 1 if the kernel's addresses follow that much better than
/// dimension 0, by exchanging the uses of Parameter::x and y. If `forced`, it does so wherever it
/// can. Returns whether it did.
///
///     out[get_global_id(0) * n + get_global_id(1)]     out[y * n + x], a plain vector store
///
/// Only the order of the work-items changes, which no kernel without sub-groups can rely on.
bool choose_axis(const BoundKernel& kernel, const KernelInfo& info, const Geometry& geometry,
                 bool forced);

} // namespace weft::compiler::cpu
