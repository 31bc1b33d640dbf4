; RUN: weft-opt inline-definitions %s | FileCheck %s

; Only %n outlives the call, and %table is handed down as it is.
; CHECK-LABEL: define spir_kernel void @k
; CHECK-NOT: alloca [1024 x ptr
; CHECK: alloca [1024 x i32]
; CHECK-NOT: {{alloca \[1024 x ptr|call i32}}
; CHECK: [[FITS:%.*]] = icmp ult i32 %{{.*}}, 1024
; CHECK: call void @__weft_claim(i1 [[FITS]]
; CHECK-NOT: call i32
; CHECK: ret void
define spir_kernel void @k(ptr addrspace(1) %p, i32 %n) {
  %r = call i32 @walk(ptr addrspace(1) %p, i32 %n)
  store i32 %r, ptr addrspace(1) %p
  ret void
}

define i32 @walk(ptr addrspace(1) %table, i32 %n) {
  %last = icmp eq i32 %n, 0
  br i1 %last, label %end, label %deeper
deeper:
  %next = load i32, ptr addrspace(1) %table
  %below = call i32 @walk(ptr addrspace(1) %table, i32 %next)
  %result = sub i32 %below, %n
  ret i32 %result
end:
  ret i32 0
}
