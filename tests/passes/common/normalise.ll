; RUN: weft-opt normalise %s | FileCheck %s

; CHECK: target triple = "spir64-unknown-unknown"
; CHECK: @text = addrspace(2) constant
@text = addrspace(2) global i8 0

; CHECK: define linkonce_odr void @f(ptr addrspace(1) %image, ptr addrspace(2) %sampler)
; CHECK-NEXT: alloca [2 x ptr]
; CHECK-NEXT: store ptr null
; CHECK-NEXT: call void @g(ptr addrspace(1) %image)
define available_externally void @f(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler) {
  %events = alloca [2 x target("spirv.Event")]
  store target("spirv.Event") zeroinitializer, ptr %events
  call void @g(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image)
  ret void
}

declare void @g(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0))
