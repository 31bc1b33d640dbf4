; RUN: sed 's/;square//' %s | weft-opt ptx-defer-exits - | FileCheck %s
; RUN: sed 's/;divide//' %s | weft-opt ptx-defer-exits - | FileCheck %s --check-prefix=KEPT

; KEPT-NOT: deferred

; The counter is tested once for eight trips, and the loop goes on from before them.
; CHECK-LABEL: {{^}}deferred:
; CHECK: [[START:%[0-9]+]] = phi i32 [ %first, %entry ]
; CHECK: icmp uge i32 %{{[0-9]+}}, 8
; CHECK-COUNT-7: mul i32
; CHECK: br i1 %{{[0-9]+}}, label %deferred, label %loop
; CHECK: %x = phi i32 [ [[START]], %deferred ]
define ptx_kernel void @k(ptr addrspace(1) %p, i32 %first, i32 %limit) {
entry:
  br label %loop

loop:
  %x = phi i32 [ %first, %entry ], [ %x.next, %loop ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  ;square %x.next = mul i32 %x, %x
  ;divide %x.next = udiv i32 1000, %x
  %i.next = add nsw i32 %i, 1
  %has.time = icmp slt i32 %i.next, %limit
  %is.large = icmp ugt i32 %x.next, 9
  %more = and i1 %has.time, %is.large
  br i1 %more, label %loop, label %end

end:
  store i32 %i.next, ptr addrspace(1) %p
  ret void
}
