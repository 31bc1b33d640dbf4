#include "compiler/cpu/widen/lanes.hpp"

#include <llvm/ADT/SmallVectorExtras.h>

namespace weft::compiler::cpu {

using namespace llvm;

Type* Lanes::bundle_type(Type* type) const {
  if (type->isVoidTy())
    return type;
  return StructType::get(type->getContext(), map_to_vector(leaves_of(type), [&](Type* leaf) {
                           return vector_type(leaf);
                         }));
}

Value* Lanes::bundle(Type* type, ArrayRef<Value*> vectors) {
  Value* whole = PoisonValue::get(bundle_type(type));
  for (auto [index, vector] : enumerate(vectors))
    whole = builder_.CreateInsertValue(whole, vector, index);
  return whole;
}

void Lanes::define_bundle(const Value* value, Value* bundle) {
  define_vectors(
      value, map_to_vector<1>(seq<unsigned>(leaves_of(value->getType()).size()),
                              [&](unsigned i) { return builder_.CreateExtractValue(bundle, i); }));
}

bool widen_call(Lanes& lanes, CallInst& call) {
  Function* const wide = lanes.options().widen_helper(call, lanes.shapes(), lanes.width());
  if (!wide)
    return false;
  // Under `if (x == 5)` LLVM passes 5 for x, but the helper wants the first lane's.
  SmallVector<Value*> arguments;
  for (unsigned index = 0; index < item_parameters; ++index)
    arguments.push_back(lanes.scalar(passed_to_helper(*call.getFunction()->getArg(index))));
  for (Value* argument : drop_begin(call.args(), item_parameters))
    arguments.push_back(wide->getArg(arguments.size())->getType() == argument->getType()
                            ? lanes.scalar(argument)
                            : lanes.bundle(argument->getType(), lanes.vectors(argument)));
  if (arguments.size() < wide->arg_size()) {
    Type* const bit = lanes.builder().getInt1Ty();
    arguments.push_back(lanes.bundle(
        bit, lanes.mask() ? lanes.mask() : Constant::getAllOnesValue(lanes.vector_type(bit))));
  }
  lanes.define_bundle(&call, lanes.builder().CreateCall(wide, arguments));
  return true;
}

} // namespace weft::compiler::cpu
