; ModuleID = 'slides.m'
source_filename = "slides.m"
target datalayout = "e-m:o-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "arm64-apple-macosx13.0.0"

; Function Attrs: ssp uwtable(sync)
define void @slide_show(ptr noundef %photo) local_unnamed_addr #0 {
entry:
  %0 = tail call ptr @llvm.objc.retain(ptr %photo) #1
  %1 = tail call ptr @llvm.objc.retain(ptr %photo) #1
  br label %do.body

do.body:                                          ; preds = %do.body, %entry
  tail call void @draw(ptr noundef %photo), !clang.arc.no_objc_arc_exceptions !10
  %call = tail call i32 @again(), !clang.arc.no_objc_arc_exceptions !10
  %tobool.not = icmp eq i32 %call, 0
  br i1 %tobool.not, label %do.end, label %do.body, !llvm.loop !11

do.end:                                           ; preds = %do.body
  tail call void @llvm.objc.release(ptr %photo) #1, !clang.imprecise_release !10
  tail call void @llvm.objc.release(ptr %photo) #1, !clang.imprecise_release !10
  ret void
}

; Function Attrs: nounwind
declare ptr @llvm.objc.retain(ptr returned) #1

declare void @draw(ptr noundef) local_unnamed_addr #2

declare i32 @again() local_unnamed_addr #2

; Function Attrs: nounwind
declare void @llvm.objc.release(ptr) #1

attributes #0 = { ssp uwtable(sync) "frame-pointer"="non-leaf" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="apple-m1" "target-features"="+aes,+altnzcv,+ccdp,+ccidx,+complxnum,+crc,+dit,+dotprod,+flagm,+fp-armv8,+fp16fml,+fptoint,+fullfp16,+jsconv,+lse,+neon,+pauth,+perfmon,+predres,+ras,+rcpc,+rdm,+sb,+sha2,+sha3,+specrestrict,+ssbs,+v8.1a,+v8.2a,+v8.3a,+v8.4a,+v8a,+zcm,+zcz" }
attributes #1 = { nounwind }
attributes #2 = { "frame-pointer"="non-leaf" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="apple-m1" "target-features"="+aes,+altnzcv,+ccdp,+ccidx,+complxnum,+crc,+dit,+dotprod,+flagm,+fp-armv8,+fp16fml,+fptoint,+fullfp16,+jsconv,+lse,+neon,+pauth,+perfmon,+predres,+ras,+rcpc,+rdm,+sb,+sha2,+sha3,+specrestrict,+ssbs,+v8.1a,+v8.2a,+v8.3a,+v8.4a,+v8a,+zcm,+zcz" }

!llvm.module.flags = !{!0, !1, !2, !3, !4, !5, !6, !7, !8}
!llvm.ident = !{!9}

!0 = !{i32 1, !"Objective-C Version", i32 2}
!1 = !{i32 1, !"Objective-C Image Info Version", i32 0}
!2 = !{i32 1, !"Objective-C Image Info Section", !"__DATA,__objc_imageinfo,regular,no_dead_strip"}
!3 = !{i32 1, !"Objective-C Garbage Collection", i8 0}
!4 = !{i32 1, !"Objective-C Class Properties", i32 64}
!5 = !{i32 1, !"wchar_size", i32 4}
!6 = !{i32 8, !"PIC Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 1}
!8 = !{i32 7, !"frame-pointer", i32 1}
!9 = !{!"Debian clang version 19.1.7 (3~deb12u1)"}
!10 = !{}
!11 = distinct !{!11, !12, !13}
!12 = !{!"llvm.loop.mustprogress"}
!13 = !{!"llvm.loop.unroll.disable"}
