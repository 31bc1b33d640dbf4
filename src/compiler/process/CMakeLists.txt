add_executable(weft-compiler main.cpp last_words.cpp)
target_link_libraries(weft-compiler PRIVATE weft_compiler_target weft_compiler_serve weft_artifact)
set_target_properties(weft-compiler PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${WEFT_PRIVATE_DIRECTORY}")

if(NOT WEFT_STATIC_LLVM)
  target_link_libraries(weft-compiler PRIVATE weft_any_llvm)
  return()
endif()

target_sources(weft-compiler PRIVATE unused_llvm.cpp)
target_link_libraries(weft-compiler PRIVATE weft_static_llvm weft_llvm_compression)

# lld starts every one of LLVM's targets, which would double the program's size.
set(unused ${LLVM_TARGETS_TO_BUILD})
list(REMOVE_ITEM unused ${LLVM_NATIVE_ARCH} NVPTX)
foreach(target IN LISTS unused)
  foreach(part TargetInfo Target TargetMC AsmPrinter AsmParser)
    target_link_options(weft-compiler PRIVATE
                        "LINKER:--defsym=LLVMInitialize${target}${part}=weft_skip_target")
  endforeach()
endforeach()
