; RUN: weft-opt infer-address-spaces %s | FileCheck %s

declare i32 @__weft_is_local(ptr addrspace(4))

; CHECK-LABEL: @known
; CHECK: store volatile i32 1, ptr addrspace(3)
define void @known(ptr addrspace(3) %p) {
  %generic = addrspacecast ptr addrspace(3) %p to ptr addrspace(4)
  %element = getelementptr i32, ptr addrspace(4) %generic, i64 1
  %local = call i32 @__weft_is_local(ptr addrspace(4) %element)
  store volatile i32 %local, ptr addrspace(4) %element
  ret void
}

; CHECK-LABEL: @mixed
; CHECK: call i32 @__weft_is_local
; CHECK: store i32 %local, ptr addrspace(4)
define void @mixed(ptr addrspace(3) %p, ptr addrspace(1) %q, i1 %which) {
  %a = addrspacecast ptr addrspace(3) %p to ptr addrspace(4)
  %b = addrspacecast ptr addrspace(1) %q to ptr addrspace(4)
  %either = select i1 %which, ptr addrspace(4) %a, ptr addrspace(4) %b
  %local = call i32 @__weft_is_local(ptr addrspace(4) %either)
  store i32 %local, ptr addrspace(4) %either
  ret void
}

; CHECK-LABEL: @null
; CHECK: ret ptr addrspace(1) null
define ptr addrspace(1) @null() {
  ret ptr addrspace(1) addrspacecast (ptr addrspace(4) null to ptr addrspace(1))
}

; CHECK-LABEL: @step_from_null
; CHECK: inttoptr
define i32 @step_from_null(ptr addrspace(3) %p, i64 %i, i1 %which) {
  %null = bitcast ptr addrspace(4) null to ptr addrspace(4)
  %step = getelementptr i32, ptr addrspace(4) %null, i64 %i
  %generic = addrspacecast ptr addrspace(3) %p to ptr addrspace(4)
  %either = select i1 %which, ptr addrspace(4) %step, ptr addrspace(4) %generic
  %value = load i32, ptr addrspace(4) %either
  ret i32 %value
}
