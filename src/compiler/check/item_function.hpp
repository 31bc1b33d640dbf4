#pragma once

#include "artifact/check_launch.hpp"
#include "compiler/common/lowered_kernel.hpp"

#include <llvm/IR/IRBuilder.h>

#include <map>

namespace weft::compiler::check {

/// A kernel as a CheckEntry, with the tables that its calls to the device refer to.
class ItemFunction {
public:
  /// Takes the kernel's body. Its arguments now come from the block, and each variable has a
  /// number.
  ItemFunction(LoweredKernel& kernel, const Target& target, CheckCodeInfo& info);

  /// Adds the code that gives the device the address of each variable. It comes last, so that it is
  /// not mistaken for the kernel's own.
  void finish();

  llvm::Function& function() const { return *function_; }
  CheckCodeInfo& info() const { return info_; }
  bool debugged() const { return debugged_; }

  /// The kernel's own instructions, by blocks_in_order.
  std::vector<llvm::Instruction*> body() const;
  /// Where code goes that is to run before the kernel's own.
  llvm::Instruction* end_of_setup() const { return function_->getEntryBlock().getTerminator(); }

  /// The CheckObject that `pointer` is the start of, or unknown_object.
  uint32_t object_at(const llvm::Value* pointer) const { return objects_.lookup(pointer); }
  /// Null for an object that is no variable.
  const CheckVariable* variable(uint32_t object) const;

  /// Gives the site its line, and returns its number as a constant.
  llvm::Value* add_site(CheckSite site, const llvm::Instruction& instruction);

  llvm::Value* in_item(llvm::IRBuilder<>& builder, size_t offset) const;
  llvm::Value* in_group(llvm::IRBuilder<>& builder, size_t offset) const;
  /// Calls the member of CheckHooks at `offset`. The work-item is passed before `arguments`.
  llvm::CallInst* call_hook(llvm::IRBuilder<>& builder, size_t offset, llvm::Type* result,
                            llvm::ArrayRef<llvm::Value*> arguments) const;

  /// In code that is checked and debugged, makes the debugger stop after the call if the device
  /// asks. It is then in the kernel's own frame, on the line of the fault.
  void stop_if_asked(llvm::CallInst& hook_call) const;

private:
  void bind_arguments(llvm::IRBuilder<>& builder, LoweredKernel& kernel);
  void bind_globals(llvm::IRBuilder<>& builder);
  void add_variable(llvm::Value* address, CheckVariable variable);

  llvm::Function* function_ = nullptr;
  llvm::Value* group_ = nullptr;
  CheckCodeInfo& info_;
  bool debugged_;
  bool checked_;
  uint32_t first_variable_;
  std::vector<llvm::Value*> variables_;
  llvm::DenseMap<const llvm::Value*, uint32_t> objects_;
  std::map<SourceLine, uint32_t> lines_;
};

} // namespace weft::compiler::check
