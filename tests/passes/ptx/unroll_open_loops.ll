; RUN: weft-opt ptx-unroll-open-loops %s | FileCheck %s

; The counter is tested once for eight trips. Each trip leaves with its own count.
; CHECK-LABEL: {{^}}unrolled:
; CHECK: [[FIRST:%[0-9]+]] = {{add nsw|or disjoint}} i32 %{{[0-9]+}}, 1
; CHECK: icmp ugt i32 %{{[0-9]+}}, 7
; CHECK: br i1 %{{.*}}, label %loop
; CHECK-NOT: icmp slt
; CHECK-COUNT-7: icmp ugt i32 %{{[0-9]+}}, 9
; CHECK-NOT: icmp slt
; CHECK-LABEL: {{^}}loop:
; CHECK: phi i32 [ %i.next, %loop ], [ [[FIRST]], %trip ]
define ptx_kernel void @k(ptr addrspace(1) %p, i32 %first, i32 %limit) {
entry:
  br label %loop

loop:
  %x = phi i32 [ %first, %entry ], [ %x.next, %loop ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %x.next = mul i32 %x, %x
  %i.next = add nsw i32 %i, 1
  %has.time = icmp slt i32 %i.next, %limit
  %is.large = icmp ugt i32 %x.next, 9
  %more = and i1 %has.time, %is.large
  br i1 %more, label %loop, label %end

end:
  store i32 %i.next, ptr addrspace(1) %p
  ret void
}
