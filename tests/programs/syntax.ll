; One of everything that the reader must carry through unchanged.
source_filename = "syntax?.c"
target datalayout = "e-p:64:64"
module asm "nop"

%pair = type { i32, %"inner type" }
%"inner type" = type <{ i8, [2 x double] }>
%hidden = type opaque
$group = comdat any

@0 = private unnamed_addr constant [4 x i8] c"a;?\00", align 1
@"with space" = thread_local(initialexec) global %pair zeroinitializer, section "x,y", comdat($group), !note !0
@far = external addrspace(1) global i32
@table = global { ptr, i64 } { ptr blockaddress(@jumps, %there), i64 sub (i64 ptrtoint (ptr @0 to i64), i64 1) }
@other = weak alias i8, getelementptr inbounds (i8, ptr @0, i64 1)

declare i32 @printf(ptr nocapture readonly, ...) #9
declare i32 @__CxxFrameHandler3(...)
declare void @old(i8*, void (i32)*)

define internal fastcc <2 x float> @values(i32, <2 x float> %v, ptr %"?p", i8 signext) comdat($group) align 16 {
  %3 = add nuw nsw i32 %0, -1
  udiv exact i32 %3, 2
  %f = sitofp i32 %4 to float
  %g = fadd fast float %f, 0x3FF0000000000000
  %h = fneg float 1.5e+00
  %w = insertelement <2 x float> %v, float %g, i64 0
  %s = shufflevector <2 x float> %w, <2 x float> poison, <4 x i32> <i32 0, i32 1, i32 0, i32 1>
  %e = extractelement <4 x float> %s, i32 3
  %m = fcmp olt <2 x float> %w, zeroinitializer
  %r = select <2 x i1> %m, <2 x float> %w, <2 x float> %v
  %a = insertvalue %pair undef, i8 %1, 1, 0
  %b = extractvalue %pair %a, 1, 1
  %c = extractvalue [2 x double] %b, 0
  %x = cmpxchg weak volatile ptr %"?p", i32 0, i32 %3 syncscope("one") acq_rel monotonic, align 4
  %ok = extractvalue { i32, i1 } %x, 1
  %y = atomicrmw add ptr %"?p", i32 1 seq_cst
  fence release
  %l = load atomic i32, ptr addrspace(1) @far acquire, align 4, !range !1
  %q = alloca i32, i32 %l, align 8
  %ps = getelementptr i8, ptr %q, <2 x i64> <i64 0, i64 1>
  %n = va_arg ptr %q, i32
  %z = freeze i1 %ok
  store volatile ptr addrspacecast (ptr addrspace(1) @far to ptr), ptr %q, align 8, !note !{!"inline"}
  notail call i32 (ptr, ...) @printf(ptr noundef @0, double %c) "key"="value" [ "tag"(i32 1), "bare"() ]
  call void asm sideeffect "nop; ?", "~{memory}"()
  call void @printf(i64 1)
  call void @old(i8* null, void (i32)* null)
  ret <2 x float> %r
}

define void @jumps(ptr %to, i64 %n) {
"the entry":
  switch i64 %n, label %0 [
    i64 1, label %there
    i64 2, label %there
  ]
0:
  indirectbr ptr %to, [label %there, label %0]
there:
  %p = phi nnan float [ 0.0, %"the entry" ], [ 0.0, %"the entry" ], [ 1.0, %0 ]
  callbr void asm "", "!i"() to label %1 [label %"1"]
  unreachable
"1":
  ret void
}

define void @funclets() personality ptr @__CxxFrameHandler3 {
  invoke void @funclets() to label %done unwind label %choose
choose:
  %switch = catchswitch within none [label %handler] unwind label %cleanup
handler:
  %pad = catchpad within %switch [ptr null, i32 64, ptr null]
  call void @funclets() [ "funclet"(token %pad) ]
  catchret from %pad to label %done
cleanup:
  %tidy = cleanuppad within none []
  cleanupret from %tidy unwind to caller
done:
  ret void
}

!named = !{!0}
!0 = distinct !{!0, !"text"}
!1 = !{i32 0, i32 10}
