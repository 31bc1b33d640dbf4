; RUN: weft-opt cpu-widen %s | FileCheck %s

; CHECK-LABEL: @alike
; CHECK-COUNT-2: load <4 x float>
; CHECK-NOT: shufflevector <4 x float> {{.*}}, <4 x float> %
; CHECK: ret void
define void @alike(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
  %in = getelementptr <2 x float>, ptr %locals, i32 %x
  %pair = load <2 x float>, ptr %in
  %a = extractelement <2 x float> %pair, i32 0
  %b = extractelement <2 x float> %pair, i32 1
  %a3 = fmul float %a, 3.0
  %b3 = fmul float %b, 3.0
  %half = insertelement <2 x float> poison, float %a3, i32 0
  %whole = insertelement <2 x float> %half, float %b3, i32 1
  %out = getelementptr <2 x float>, ptr %frames, i32 %x
  store <2 x float> %whole, ptr %out
  ret void
}

; CHECK-LABEL: @different
; CHECK: shufflevector {{.*}} <i32 0, i32 2, i32 4, i32 6>
; CHECK: shufflevector {{.*}} <i32 0, i32 4, i32 1, i32 5>
define void @different(ptr %launch, ptr %arguments, ptr %locals, ptr %frames, ptr %saved, ptr %saving,
    ptr %declined, i32 %frame_items, i32 %item, i32 %x, i32 %y, i32 %z, i32 %x_end,
    i32 %group_x, i32 %group_y, i32 %group_z) {
  %in = getelementptr <2 x float>, ptr %locals, i32 %x
  %pair = load <2 x float>, ptr %in
  %a = extractelement <2 x float> %pair, i32 0
  %b = extractelement <2 x float> %pair, i32 1
  %a3 = fmul float %a, 3.0
  %b3 = fadd float %b, 3.0
  %half = insertelement <2 x float> poison, float %a3, i32 0
  %whole = insertelement <2 x float> %half, float %b3, i32 1
  %out = getelementptr <2 x float>, ptr %frames, i32 %x
  store <2 x float> %whole, ptr %out
  ret void
}
