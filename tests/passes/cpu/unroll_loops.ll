; RUN: weft-opt cpu-unroll-loops %s | FileCheck %s

; CHECK-LABEL: @short
; CHECK-NOT: phi
; CHECK: store volatile i32 2
define void @short(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Each copy of a barrier would be one more region to compile.
; CHECK-LABEL: @with_barrier
; CHECK: phi i32
define void @with_barrier(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  call void @__weft_barrier()
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret void
}

declare void @__weft_barrier() convergent
