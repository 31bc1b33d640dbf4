; RUN: weft-opt ptx-lower-primitives %s | FileCheck %s --check-prefixes=CHECK,GENERAL
; RUN: weft-opt ptx-lower-primitives-16x4 %s | FileCheck %s --check-prefixes=CHECK,KNOWN

define ptx_kernel void @k(ptr addrspace(1) %out, ptr byval([160 x i8]) %header) {
entry:
  ; An id may pass 2^32 unless the variant says otherwise.
  ; GENERAL: ntid.x
  ; GENERAL: mul nuw i64
  ; KNOWN: mul nuw nsw i32 %{{.*}}, 16
  ; KNOWN: range(i32 0, 16) i32 @llvm.nvvm.read.ptx.sreg.tid.x
  %id = call i64 @__weft_global_id(i32 0)
  store i64 %id, ptr addrspace(1) %out
  ; GENERAL: tid.z
  ; KNOWN: store i64 0, ptr addrspace(1) %out
  %z = call i64 @__weft_local_id(i32 2)
  store i64 %z, ptr addrspace(1) %out
  ; CHECK: @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  call void @__weft_barrier()
  ret void
}

declare i64 @__weft_global_id(i32)
declare i64 @__weft_local_id(i32)
declare void @__weft_barrier()
