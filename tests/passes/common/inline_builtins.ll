; RUN: weft-opt inline-builtins %s | FileCheck %s

declare i64 @_Z13get_global_idj(i32)
declare <2 x i32> @_Z5isnanDv2_f(<2 x float>)
declare <4 x i32> @_Z6rotateDv4_jS_(<4 x i32>, <4 x i32>)
declare <3 x float> @_Z12vloada_half3mPU3AS1KDh(i64, ptr addrspace(1))
declare i32 @_Z10atomic_minPU3AS3Vjj(ptr addrspace(3), i32)
declare i32 @_Z25atomic_fetch_min_explicitPU3AS1VU7_Atomicii12memory_order12memory_scope(ptr addrspace(1), i32, i32, i32)

; CHECK-LABEL: define spir_kernel void @k
; CHECK: call {{.*}}@__weft_global_id(i32 1)
; CHECK-COUNT-2: sext i1 {{.*}} to i32
; CHECK: @llvm.fshl.v4i32(<4 x i32> %v, <4 x i32> %v, <4 x i32> splat (i32 3))
; CHECK: getelementptr inbounds [4 x half]
; CHECK-NEXT: load <3 x half>, {{.*}} align 8
; CHECK: atomicrmw umin {{.*}} syncscope("workgroup") monotonic
; CHECK: atomicrmw min {{.*}} syncscope("device") acquire
; CHECK: atomicrmw min ptr addrspace(1) %p, i32 1 seq_cst
define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(3) %q, <2 x float> %x, <4 x i32> %v, i32 %unknown) {
  %id = call i64 @_Z13get_global_idj(i32 1)
  call <2 x i32> @_Z5isnanDv2_f(<2 x float> %x)
  call <4 x i32> @_Z6rotateDv4_jS_(<4 x i32> %v, <4 x i32> splat (i32 3))
  call <3 x float> @_Z12vloada_half3mPU3AS1KDh(i64 %id, ptr addrspace(1) %p)
  call i32 @_Z10atomic_minPU3AS3Vjj(ptr addrspace(3) %q, i32 1)
  call i32 @_Z25atomic_fetch_min_explicitPU3AS1VU7_Atomicii12memory_order12memory_scope(ptr addrspace(1) %p, i32 1, i32 2, i32 2)
  call i32 @_Z25atomic_fetch_min_explicitPU3AS1VU7_Atomicii12memory_order12memory_scope(ptr addrspace(1) %p, i32 1, i32 %unknown, i32 %unknown)
  ret void
}
