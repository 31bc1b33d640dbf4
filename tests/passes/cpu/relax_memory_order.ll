; RUN: weft-opt cpu-relax-memory-order,cpu-relax-local-loads %s | FileCheck %s
; RUN: weft-opt cpu-relax-memory-order %s | FileCheck %s --check-prefix=UNCUT

; UNCUT: load volatile i32, ptr addrspace(3) %local
; CHECK: load i32, ptr addrspace(3) %local
; CHECK: atomicrmw add ptr addrspace(3) %local, i32 1 syncscope("singlethread")
; CHECK: load volatile i32, ptr addrspace(1) %global
; CHECK: atomicrmw add ptr addrspace(1) %global, i32 1 syncscope("device")
; CHECK: fence syncscope("singlethread")
; CHECK: fence syncscope("device")
define void @orders(ptr addrspace(3) %local, ptr addrspace(1) %global) {
  %a = load volatile i32, ptr addrspace(3) %local
  %b = atomicrmw add ptr addrspace(3) %local, i32 1 syncscope("workgroup") monotonic
  %c = load volatile i32, ptr addrspace(1) %global
  %d = atomicrmw add ptr addrspace(1) %global, i32 1 syncscope("device") monotonic
  fence syncscope("workgroup") seq_cst
  fence syncscope("device") seq_cst
  ret void
}

; CHECK-LABEL: @private_volatiles
; CHECK: store i32 %id, ptr %index
; CHECK: store volatile i32 1, ptr %flag
; CHECK: load i32, ptr %index
; CHECK: load volatile i32, ptr %flag
define void @private_volatiles(i32 %id) {
  %index = alloca i32
  %flag = alloca i32
  store volatile i32 %id, ptr %index
  store volatile i32 1, ptr %flag
  %a = load volatile i32, ptr %index
  %b = load volatile i32, ptr %flag
  ret void
}
