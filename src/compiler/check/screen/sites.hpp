#pragma once

#include "artifact/screen.hpp"
#include "compiler/check/as_written.hpp"
#include "compiler/check/provenance.hpp"

namespace weft::compiler::check {

/// An access, or the index of a row or member, that is not plainly fine.
struct Site {
  llvm::Instruction* place = nullptr; ///< Its checks go before this
  llvm::StoreInst* store = nullptr;   ///< If it is a plain one
  CheckSite::Kind kind = CheckSite::Kind::read;
  llvm::Value* length = nullptr;
  llvm::Align alignment;
  bool is_block = false;

  Position position;
  llvm::SmallVector<uint32_t, 2> objects; ///< Those that it may be in, as numbered in the survey
  /// If that takes a test, an i32: first_argument_object plus the number of the one that it is in.
  llvm::Value* choice = nullptr;

  /// Zero if the length is not constant.
  uint64_t size() const;
  bool is_atomic() const { return kind != CheckSite::Kind::read && kind != CheckSite::Kind::write; }
};

struct SurveyedKernel {
  Survey survey;
  std::vector<Site> sites{};
};

/// Finds the sites and their objects, and simplifies the kernel around them. Each site has a call
/// for its `place`, which keeps it from being optimised away, and which the caller must erase.
/// The same kernel always gives the same survey.
SurveyedKernel survey_kernel(WrittenKernel& kernel);

} // namespace weft::compiler::check
