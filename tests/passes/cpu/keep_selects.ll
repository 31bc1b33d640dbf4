; RUN: weft-opt cpu-keep-selects %s | FileCheck %s

; CHECK-LABEL: @independent_searches
; CHECK: %chosen = select {{.*}} !unpredictable
define void @independent_searches(ptr %table, ptr %out, i32 %key) {
entry:
  br label %outer
outer:
  %item = phi i32 [ 0, %entry ], [ %next, %found ]
  %start = phi i32 [ 0, %entry ], [ 0, %found ]
  br label %search
search:
  %at = phi i32 [ %start, %outer ], [ %chosen, %search ]
  %step = phi i32 [ 16, %outer ], [ %half, %search ]
  %further = add i32 %at, %step
  %place = getelementptr i32, ptr %table, i32 %further
  %value = load i32, ptr %place
  %below = icmp slt i32 %key, %value
  %chosen = select i1 %below, i32 %at, i32 %further
  %half = lshr i32 %step, 1
  %done = icmp eq i32 %half, 0
  br i1 %done, label %found, label %search
found:
  store i32 %chosen, ptr %out
  %next = add i32 %item, 1
  %more = icmp ult i32 %next, 100
  br i1 %more, label %outer, label %end
end:
  ret void
}

; Each search starts where the last one ended.
; CHECK-LABEL: @merge
; CHECK-NOT: !unpredictable
define void @merge(ptr %table, ptr %out, i32 %key) {
entry:
  br label %outer
outer:
  %item = phi i32 [ 0, %entry ], [ %next, %found ]
  %start = phi i32 [ 0, %entry ], [ %chosen, %found ]
  br label %search
search:
  %at = phi i32 [ %start, %outer ], [ %chosen, %search ]
  %step = phi i32 [ 16, %outer ], [ %half, %search ]
  %further = add i32 %at, %step
  %place = getelementptr i32, ptr %table, i32 %further
  %value = load i32, ptr %place
  %below = icmp slt i32 %key, %value
  %chosen = select i1 %below, i32 %at, i32 %further
  %half = lshr i32 %step, 1
  %done = icmp eq i32 %half, 0
  br i1 %done, label %found, label %search
found:
  store i32 %chosen, ptr %out
  %next = add i32 %item, 1
  %more = icmp ult i32 %next, 100
  br i1 %more, label %outer, label %end
end:
  ret void
}
