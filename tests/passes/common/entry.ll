; RUN: weft-opt entry %s | FileCheck %s

%pair = type { i32, i32 }

; Only the struct that is written gets a copy, and the known argument is a constant.
; CHECK: define spir_kernel void @k(ptr readonly byval(%pair) align 4 [[READ:%.*]], ptr readonly byval(%pair) align 4 [[WRITTEN:%.*]], ptr addrspace(1) %{{.*}}, i32 %{{.*}})
; CHECK-NEXT: [[COPY:%.*]] = alloca %pair
; CHECK-NEXT: @llvm.memcpy{{.*}}[[COPY]], ptr align 4 [[WRITTEN]], i64 8
; CHECK-NEXT: load i32, ptr [[READ]]
; CHECK-NEXT: store i32 7, ptr [[COPY]]
define spir_kernel void @k(ptr byval(%pair) align 4 %read, ptr byval(%pair) align 4 %written, ptr addrspace(1) noalias %out, i32 %n) {
  %first = load i32, ptr %read
  store i32 %n, ptr %written
  ret void
}
