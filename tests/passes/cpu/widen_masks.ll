; RUN: weft-opt cpu-widen-masks %s | FileCheck %s

; CHECK-NOT: phi <4 x i1>
; CHECK: phi <4 x i32> [ splat (i32 -1)
; CHECK: and <4 x i32>
; CHECK: icmp slt <4 x i32>
define void @loop(ptr %p) {
entry:
  br label %loop
loop:
  %mask = phi <4 x i1> [ splat (i1 true), %entry ], [ %staying, %loop ]
  %values = load volatile <4 x float>, ptr %p
  %small = fcmp olt <4 x float> %values, zeroinitializer
  %staying = and <4 x i1> %mask, %small
  %bits = bitcast <4 x i1> %staying to i4
  %any = icmp ne i4 %bits, 0
  br i1 %any, label %loop, label %done
done:
  ret void
}

; A count beside doubles is blended in their width, and narrowed after the loop.
; CHECK-LABEL: @count
; CHECK: select <2 x i1> {{.*}}, <2 x i64>
; CHECK: done:
; CHECK: trunc <2 x i64>
define <2 x i32> @count(ptr %p) {
entry:
  br label %loop
loop:
  %kept = phi <2 x i32> [ zeroinitializer, %entry ], [ %count, %loop ]
  %values = load volatile <2 x double>, ptr %p
  %small = fcmp olt <2 x double> %values, zeroinitializer
  %more = add <2 x i32> %kept, splat (i32 1)
  %count = select <2 x i1> %small, <2 x i32> %more, <2 x i32> %kept
  %again = load volatile i1, ptr %p
  br i1 %again, label %loop, label %done
done:
  ret <2 x i32> %count
}
