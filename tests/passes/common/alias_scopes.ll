; RUN: weft-opt alias-scopes %s | FileCheck %s --check-prefixes=CHECK,SHARED
; RUN: weft-opt alias-scopes-distinct %s | FileCheck %s --check-prefixes=CHECK,DISTINCT

@tile = addrspace(3) global i32 undef

; CHECK: store i32 1, {{.*}} !alias.scope ![[IN_A:[0-9]+]], !noalias ![[NOT_A:[0-9]+]]
; CHECK: store i32 2, {{.*}} !alias.scope ![[IN_TILE:[0-9]+]], !noalias ![[NOT_TILE:[0-9]+]]
; CHECK: store i32 3, {{.*}} !alias.scope ![[NOT_TILE]], !noalias ![[IN_TILE]]
; A pointer from memory may point anywhere.
; CHECK: store i32 4, ptr addrspace(1) %loaded, align 4{{$}}
define spir_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, i1 %which) {
  %element = getelementptr i32, ptr addrspace(1) %a, i64 3
  store i32 1, ptr addrspace(1) %element
  store i32 2, ptr addrspace(3) @tile
  %either = select i1 %which, ptr addrspace(1) %a, ptr addrspace(1) %b
  store i32 3, ptr addrspace(1) %either
  %loaded = load ptr addrspace(1), ptr addrspace(1) %b
  store i32 4, ptr addrspace(1) %loaded
  ret void
}

; SHARED-DAG: ![[NOT_A]] = !{![[TILE:[0-9]+]]}
; SHARED-DAG: ![[TILE]] = distinct {{.*}}"tile"
; DISTINCT-DAG: ![[NOT_A]] = !{![[B:[0-9]+]], !{{[0-9]+}}}
; DISTINCT-DAG: ![[B]] = distinct {{.*}}"b"
