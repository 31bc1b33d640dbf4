; RUN: weft-opt ptx-request-unrolling %s | FileCheck %s

define ptx_kernel void @k(ptr addrspace(1) %p, i32 %n) {
entry:
  br label %short

; CHECK: br i1 %short.more, {{.*}} !llvm.loop [[SHORT:![0-9]+]]
short:
  %i = phi i32 [ 0, %entry ], [ %i.next, %short ]
  %i.next = add i32 %i, 1
  %short.more = icmp ult i32 %i.next, 64
  br i1 %short.more, label %short, label %loads

; CHECK: br i1 %loads.more, {{.*}} !llvm.loop [[LOADS:![0-9]+]]
loads:
  %j = phi i32 [ 0, %short ], [ %j.next, %loads ]
  %value = load i32, ptr addrspace(1) %p
  %j.next = add nuw i32 %j, 1
  %loads.more = icmp ult i32 %j.next, %n
  br i1 %loads.more, label %loads, label %forbidden

; CHECK: br i1 %forbidden.more, {{.*}} !llvm.loop [[FORBIDDEN:![0-9]+]]
forbidden:
  %k = phi i32 [ 0, %loads ], [ %k.next, %forbidden ]
  %k.next = add i32 %k, 1
  %forbidden.more = icmp ult i32 %k.next, 4
  br i1 %forbidden.more, label %forbidden, label %end, !llvm.loop !0

end:
  ret void
}

; CHECK: [[SHORT]] = distinct !{[[SHORT]], [[FULL:![0-9]+]]}
; CHECK: [[FULL]] = !{!"llvm.loop.unroll.full"}
; CHECK: [[LOADS]] = distinct !{[[LOADS]], [[COUNT:![0-9]+]]}
; CHECK: [[COUNT]] = !{!"llvm.loop.unroll.count", i32 16}
; CHECK: [[FORBIDDEN]] = distinct !{[[FORBIDDEN]], !{{[0-9]+}}}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
