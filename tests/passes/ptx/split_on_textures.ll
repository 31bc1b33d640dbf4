; RUN: weft-opt ptx-split-on-textures %s | FileCheck %s

; CHECK: alloca
; CHECK: br i1 %{{.*}}, label %[[WITH:.*]], label %[[WITHOUT:.*]]
; CHECK: [[WITH]]:
; CHECK-NEXT: store i32 1, ptr %slot
; CHECK: [[WITHOUT]]:
; CHECK-NEXT: store i32 0, ptr %slot
define ptx_kernel void @k(ptr byval([160 x i8]) %header) {
  %slot = alloca i32
  %ready = call i32 @__weft_textures_ready()
  store i32 %ready, ptr %slot
  ret void
}

declare i32 @__weft_textures_ready()
