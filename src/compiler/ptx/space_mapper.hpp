#pragma once

#include <llvm/IR/Function.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace weft::compiler::ptx {

/// Maps types, and the functions and casts whose form depends on address spaces.
class SpaceMapper final : public llvm::ValueMapTypeRemapper, public llvm::ValueMaterializer {
public:
  explicit SpaceMapper(unsigned (*new_space)(unsigned)) : new_space_(new_space) {}

  llvm::ValueToValueMapTy values;

  llvm::Type* remapType(llvm::Type* type) override;
  llvm::Value* materialize(llvm::Value* value) override;
  llvm::Constant* map(llvm::Constant* constant);

private:
  llvm::Type* translate(llvm::Type* type);
  llvm::Function* redeclare(llvm::Function& callee);

  unsigned (*new_space_)(unsigned);
  llvm::DenseMap<llvm::Type*, llvm::Type*> types_;
};

/// Removes the casts between spaces that have become one, and those of null.
void simplify_casts(llvm::Function& function);

} // namespace weft::compiler::ptx
