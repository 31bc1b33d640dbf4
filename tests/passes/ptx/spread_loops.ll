; RUN: sed 's/;own//' %s | weft-opt ptx-spread-over-2 - | FileCheck %s
; One trip stores where the next one loads, or all in one place, or what the trips hand on.
; RUN: sed 's/;next//' %s | weft-opt ptx-spread-over-2 - | FileCheck %s --check-prefix=KEPT
; RUN: sed 's/;same//' %s | weft-opt ptx-spread-over-2 - | FileCheck %s --check-prefix=KEPT
; RUN: sed 's/;prefix//' %s | weft-opt ptx-spread-over-2 - | FileCheck %s --check-prefix=KEPT
; Each lane would count.
; RUN: sed 's/;atomic//' %s | weft-opt ptx-spread-over-2 - | FileCheck %s --check-prefix=KEPT

; KEPT-NOT: shfl

; The lanes meet around the loop and around the store after it. The sum takes lane 0, then lane 1.
; CHECK: bar.warp.sync
; CHECK: shfl.sync.idx.i32(i32 %{{[0-9]+}}, i32 %{{[0-9]+}}, i32 0, i32 7711)
; CHECK: fadd float
; CHECK: shfl.sync.idx.i32(i32 %{{[0-9]+}}, i32 %{{[0-9]+}}, i32 1, i32 7711)
; CHECK: fadd float
; CHECK-LABEL: {{^}}end:
; CHECK-COUNT-2: bar.warp.sync
; CHECK-NEXT: store float
; CHECK-NEXT: bar.warp.sync
define ptx_kernel void @k(ptr addrspace(1) %p, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %sum.next, %loop ]
  %here = getelementptr inbounds float, ptr addrspace(1) %p, i64 %i
  %after = getelementptr inbounds float, ptr addrspace(1) %here, i64 1
  %value = load float, ptr addrspace(1) %here
  %square = fmul float %value, %value
  %sum.next = fadd float %sum, %square
  ;own store float %square, ptr addrspace(1) %here
  ;next store float %square, ptr addrspace(1) %after
  ;same store float %square, ptr addrspace(1) %p
  ;prefix store float %sum.next, ptr addrspace(1) %here
  %i.next = add nuw i64 %i, 1
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %end

end:
  ;atomic atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  store float %sum.next, ptr addrspace(1) %p
  ret void
}
