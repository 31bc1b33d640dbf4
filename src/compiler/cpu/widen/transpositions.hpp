// The two orders in which N vectors can hold one record of N components for each lane.
#pragma once

#include "artifact/cpu_profile.hpp"
#include "compiler/cpu/ir/ir_tools.hpp"

#include <optional>

namespace weft::compiler::cpu {

enum class Order : uint8_t {
  records,    ///< As in memory: x0 y0 x1 y1 | x2 y2 x3 y3
  components, ///< A vector for each: x0 x1 x2 x3 | y0 y1 y2 y3
};

/// Emits a call that stands for the change from the other order. N is a power of two.
Values transpose(llvm::IRBuilderBase& builder, llvm::ArrayRef<llvm::Value*> vectors, Order to);

/// The order that such a call gives; none for any other value.
std::optional<Order> transposes_to(const llvm::Value& value);

/// Replaces those calls by the shuffles that suit the processor.
void lower_transpositions(llvm::Function& function, const CpuProfile& profile);

} // namespace weft::compiler::cpu
