; ModuleID = 'playlist.m'
source_filename = "playlist.m"
target datalayout = "e-m:o-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "arm64-apple-macosx13.0.0"

%struct._objc_cache = type opaque
%struct._class_t = type { ptr, ptr, ptr, ptr, ptr }
%struct._class_ro_t = type { i32, i32, i32, ptr, ptr, ptr, ptr, ptr, ptr, ptr }
%struct._objc_method = type { ptr, ptr, ptr }
%struct._ivar_t = type { ptr, ptr, ptr, i32, i32 }
%struct._prop_t = type { ptr, ptr }
%struct._objc_typeinfo = type { ptr, ptr, ptr }

@"OBJC_IVAR_$_Song._next" = hidden global i32 0, section "__DATA, __objc_ivar", align 4
@"OBJC_IVAR_$_Song._owner" = hidden global i32 8, section "__DATA, __objc_ivar", align 4
@"OBJC_IVAR_$_Song._seconds" = hidden global i32 16, section "__DATA, __objc_ivar", align 4
@_objc_empty_cache = external global %struct._objc_cache
@"OBJC_METACLASS_$_Object" = external global %struct._class_t
@OBJC_CLASS_NAME_ = private unnamed_addr constant [5 x i8] c"Song\00", section "__TEXT,__objc_classname,cstring_literals", align 1
@"_OBJC_METACLASS_RO_$_Song" = internal global %struct._class_ro_t { i32 389, i32 40, i32 40, ptr null, ptr @OBJC_CLASS_NAME_, ptr null, ptr null, ptr null, ptr null, ptr null }, section "__DATA, __objc_const", align 8
@"OBJC_METACLASS_$_Song" = global %struct._class_t { ptr @"OBJC_METACLASS_$_Object", ptr @"OBJC_METACLASS_$_Object", ptr @_objc_empty_cache, ptr null, ptr @"_OBJC_METACLASS_RO_$_Song" }, section "__DATA, __objc_data", align 8
@"OBJC_CLASS_$_Object" = external global %struct._class_t
@OBJC_CLASS_NAME_.1 = private unnamed_addr constant [2 x i8] c"\01\00", section "__TEXT,__objc_classname,cstring_literals", align 1
@OBJC_METH_VAR_NAME_ = private unnamed_addr constant [5 x i8] c"next\00", section "__TEXT,__objc_methname,cstring_literals", align 1
@OBJC_METH_VAR_TYPE_ = private unnamed_addr constant [8 x i8] c"@16@0:8\00", section "__TEXT,__objc_methtype,cstring_literals", align 1
@OBJC_METH_VAR_NAME_.2 = private unnamed_addr constant [9 x i8] c"setNext:\00", section "__TEXT,__objc_methname,cstring_literals", align 1
@OBJC_METH_VAR_TYPE_.3 = private unnamed_addr constant [11 x i8] c"v24@0:8@16\00", section "__TEXT,__objc_methtype,cstring_literals", align 1
@OBJC_METH_VAR_NAME_.4 = private unnamed_addr constant [6 x i8] c"owner\00", section "__TEXT,__objc_methname,cstring_literals", align 1
@OBJC_METH_VAR_NAME_.5 = private unnamed_addr constant [10 x i8] c"setOwner:\00", section "__TEXT,__objc_methname,cstring_literals", align 1
@OBJC_METH_VAR_NAME_.6 = private unnamed_addr constant [8 x i8] c"seconds\00", section "__TEXT,__objc_methname,cstring_literals", align 1
@OBJC_METH_VAR_TYPE_.7 = private unnamed_addr constant [8 x i8] c"d16@0:8\00", section "__TEXT,__objc_methtype,cstring_literals", align 1
@OBJC_METH_VAR_NAME_.8 = private unnamed_addr constant [12 x i8] c"setSeconds:\00", section "__TEXT,__objc_methname,cstring_literals", align 1
@OBJC_METH_VAR_TYPE_.9 = private unnamed_addr constant [11 x i8] c"v24@0:8d16\00", section "__TEXT,__objc_methtype,cstring_literals", align 1
@OBJC_METH_VAR_NAME_.10 = private unnamed_addr constant [14 x i8] c".cxx_destruct\00", section "__TEXT,__objc_methname,cstring_literals", align 1
@OBJC_METH_VAR_TYPE_.11 = private unnamed_addr constant [8 x i8] c"v16@0:8\00", section "__TEXT,__objc_methtype,cstring_literals", align 1
@"_OBJC_$_INSTANCE_METHODS_Song" = internal global { i32, i32, [7 x %struct._objc_method] } { i32 24, i32 7, [7 x %struct._objc_method] [%struct._objc_method { ptr @OBJC_METH_VAR_NAME_, ptr @OBJC_METH_VAR_TYPE_, ptr @"\01-[Song next]" }, %struct._objc_method { ptr @OBJC_METH_VAR_NAME_.2, ptr @OBJC_METH_VAR_TYPE_.3, ptr @"\01-[Song setNext:]" }, %struct._objc_method { ptr @OBJC_METH_VAR_NAME_.4, ptr @OBJC_METH_VAR_TYPE_, ptr @"\01-[Song owner]" }, %struct._objc_method { ptr @OBJC_METH_VAR_NAME_.5, ptr @OBJC_METH_VAR_TYPE_.3, ptr @"\01-[Song setOwner:]" }, %struct._objc_method { ptr @OBJC_METH_VAR_NAME_.6, ptr @OBJC_METH_VAR_TYPE_.7, ptr @"\01-[Song seconds]" }, %struct._objc_method { ptr @OBJC_METH_VAR_NAME_.8, ptr @OBJC_METH_VAR_TYPE_.9, ptr @"\01-[Song setSeconds:]" }, %struct._objc_method { ptr @OBJC_METH_VAR_NAME_.10, ptr @OBJC_METH_VAR_TYPE_.11, ptr @"\01-[Song .cxx_destruct]" }] }, section "__DATA, __objc_const", align 8
@OBJC_METH_VAR_NAME_.12 = private unnamed_addr constant [6 x i8] c"_next\00", section "__TEXT,__objc_methname,cstring_literals", align 1
@OBJC_METH_VAR_TYPE_.13 = private unnamed_addr constant [8 x i8] c"@\22Song\22\00", section "__TEXT,__objc_methtype,cstring_literals", align 1
@OBJC_METH_VAR_NAME_.14 = private unnamed_addr constant [7 x i8] c"_owner\00", section "__TEXT,__objc_methname,cstring_literals", align 1
@OBJC_METH_VAR_TYPE_.15 = private unnamed_addr constant [2 x i8] c"@\00", section "__TEXT,__objc_methtype,cstring_literals", align 1
@OBJC_METH_VAR_NAME_.16 = private unnamed_addr constant [9 x i8] c"_seconds\00", section "__TEXT,__objc_methname,cstring_literals", align 1
@OBJC_METH_VAR_TYPE_.17 = private unnamed_addr constant [2 x i8] c"d\00", section "__TEXT,__objc_methtype,cstring_literals", align 1
@"_OBJC_$_INSTANCE_VARIABLES_Song" = internal global { i32, i32, [3 x %struct._ivar_t] } { i32 32, i32 3, [3 x %struct._ivar_t] [%struct._ivar_t { ptr @"OBJC_IVAR_$_Song._next", ptr @OBJC_METH_VAR_NAME_.12, ptr @OBJC_METH_VAR_TYPE_.13, i32 3, i32 8 }, %struct._ivar_t { ptr @"OBJC_IVAR_$_Song._owner", ptr @OBJC_METH_VAR_NAME_.14, ptr @OBJC_METH_VAR_TYPE_.15, i32 3, i32 8 }, %struct._ivar_t { ptr @"OBJC_IVAR_$_Song._seconds", ptr @OBJC_METH_VAR_NAME_.16, ptr @OBJC_METH_VAR_TYPE_.17, i32 3, i32 8 }] }, section "__DATA, __objc_const", align 8
@OBJC_CLASS_NAME_.18 = private unnamed_addr constant [2 x i8] c"\11\00", section "__TEXT,__objc_classname,cstring_literals", align 1
@OBJC_PROP_NAME_ATTR_ = private unnamed_addr constant [5 x i8] c"next\00", section "__TEXT,__objc_methname,cstring_literals", align 1
@OBJC_PROP_NAME_ATTR_.19 = private unnamed_addr constant [18 x i8] c"T@\22Song\22,&,V_next\00", section "__TEXT,__objc_methname,cstring_literals", align 1
@OBJC_PROP_NAME_ATTR_.20 = private unnamed_addr constant [6 x i8] c"owner\00", section "__TEXT,__objc_methname,cstring_literals", align 1
@OBJC_PROP_NAME_ATTR_.21 = private unnamed_addr constant [13 x i8] c"T@,W,V_owner\00", section "__TEXT,__objc_methname,cstring_literals", align 1
@OBJC_PROP_NAME_ATTR_.22 = private unnamed_addr constant [8 x i8] c"seconds\00", section "__TEXT,__objc_methname,cstring_literals", align 1
@OBJC_PROP_NAME_ATTR_.23 = private unnamed_addr constant [13 x i8] c"Td,V_seconds\00", section "__TEXT,__objc_methname,cstring_literals", align 1
@"_OBJC_$_PROP_LIST_Song" = internal global { i32, i32, [3 x %struct._prop_t] } { i32 16, i32 3, [3 x %struct._prop_t] [%struct._prop_t { ptr @OBJC_PROP_NAME_ATTR_, ptr @OBJC_PROP_NAME_ATTR_.19 }, %struct._prop_t { ptr @OBJC_PROP_NAME_ATTR_.20, ptr @OBJC_PROP_NAME_ATTR_.21 }, %struct._prop_t { ptr @OBJC_PROP_NAME_ATTR_.22, ptr @OBJC_PROP_NAME_ATTR_.23 }] }, section "__DATA, __objc_const", align 8
@"_OBJC_CLASS_RO_$_Song" = internal global %struct._class_ro_t { i32 388, i32 0, i32 24, ptr @OBJC_CLASS_NAME_.1, ptr @OBJC_CLASS_NAME_, ptr @"_OBJC_$_INSTANCE_METHODS_Song", ptr null, ptr @"_OBJC_$_INSTANCE_VARIABLES_Song", ptr @OBJC_CLASS_NAME_.18, ptr @"_OBJC_$_PROP_LIST_Song" }, section "__DATA, __objc_const", align 8
@"OBJC_CLASS_$_Song" = global %struct._class_t { ptr @"OBJC_METACLASS_$_Song", ptr @"OBJC_CLASS_$_Object", ptr @_objc_empty_cache, ptr null, ptr @"_OBJC_CLASS_RO_$_Song" }, section "__DATA, __objc_data", align 8
@OBJC_SELECTOR_REFERENCES_ = internal externally_initialized global ptr @OBJC_METH_VAR_NAME_, section "__DATA,__objc_selrefs,literal_pointers,no_dead_strip", align 8
@OBJC_SELECTOR_REFERENCES_.24 = internal externally_initialized global ptr @OBJC_METH_VAR_NAME_.4, section "__DATA,__objc_selrefs,literal_pointers,no_dead_strip", align 8
@OBJC_SELECTOR_REFERENCES_.25 = internal externally_initialized global ptr @OBJC_METH_VAR_NAME_.6, section "__DATA,__objc_selrefs,literal_pointers,no_dead_strip", align 8
@_NSConcreteStackBlock = external global ptr
@.str = private unnamed_addr constant [6 x i8] c"v8@?0\00", align 1
@"__block_descriptor_40_e8_32w_e5_v8\01?0l" = linkonce_odr hidden unnamed_addr constant { i64, i64, ptr, ptr, ptr, i64 } { i64 0, i64 40, ptr @__copy_helper_block_e8_32w, ptr @__destroy_helper_block_e8_32w, ptr @.str, i64 1 }, align 8
@"OBJC_CLASSLIST_REFERENCES_$_" = internal global ptr @"OBJC_CLASS_$_Song", section "__DATA,__objc_classrefs,regular,no_dead_strip", align 8
@OBJC_EHTYPE_id = external global %struct._objc_typeinfo
@"OBJC_LABEL_CLASS_$" = private global [1 x ptr] [ptr @"OBJC_CLASS_$_Song"], section "__DATA,__objc_classlist,regular,no_dead_strip", align 8
@llvm.compiler.used = appending global [35 x ptr] [ptr @"OBJC_CLASSLIST_REFERENCES_$_", ptr @OBJC_CLASS_NAME_, ptr @OBJC_CLASS_NAME_.1, ptr @OBJC_CLASS_NAME_.18, ptr @"OBJC_LABEL_CLASS_$", ptr @OBJC_METH_VAR_NAME_, ptr @OBJC_METH_VAR_NAME_.10, ptr @OBJC_METH_VAR_NAME_.12, ptr @OBJC_METH_VAR_NAME_.14, ptr @OBJC_METH_VAR_NAME_.16, ptr @OBJC_METH_VAR_NAME_.2, ptr @OBJC_METH_VAR_NAME_.4, ptr @OBJC_METH_VAR_NAME_.5, ptr @OBJC_METH_VAR_NAME_.6, ptr @OBJC_METH_VAR_NAME_.8, ptr @OBJC_METH_VAR_TYPE_, ptr @OBJC_METH_VAR_TYPE_.11, ptr @OBJC_METH_VAR_TYPE_.13, ptr @OBJC_METH_VAR_TYPE_.15, ptr @OBJC_METH_VAR_TYPE_.17, ptr @OBJC_METH_VAR_TYPE_.3, ptr @OBJC_METH_VAR_TYPE_.7, ptr @OBJC_METH_VAR_TYPE_.9, ptr @OBJC_PROP_NAME_ATTR_, ptr @OBJC_PROP_NAME_ATTR_.19, ptr @OBJC_PROP_NAME_ATTR_.20, ptr @OBJC_PROP_NAME_ATTR_.21, ptr @OBJC_PROP_NAME_ATTR_.22, ptr @OBJC_PROP_NAME_ATTR_.23, ptr @OBJC_SELECTOR_REFERENCES_, ptr @OBJC_SELECTOR_REFERENCES_.24, ptr @OBJC_SELECTOR_REFERENCES_.25, ptr @"_OBJC_$_INSTANCE_METHODS_Song", ptr @"_OBJC_$_INSTANCE_VARIABLES_Song", ptr @"_OBJC_$_PROP_LIST_Song"], section "llvm.metadata"

; Function Attrs: ssp uwtable(sync)
define internal ptr @"\01-[Song next]"(ptr noundef %self, ptr noundef %_cmd) #0 {
entry:
  %ivar = load i32, ptr @"OBJC_IVAR_$_Song._next", align 8, !invariant.load !11
  %ivar.conv = sext i32 %ivar to i64
  %call = tail call ptr @objc_getProperty(ptr noundef %self, ptr noundef %_cmd, i64 noundef %ivar.conv, i1 noundef zeroext true), !clang.arc.no_objc_arc_exceptions !11
  ret ptr %call
}

declare ptr @objc_getProperty(ptr, ptr, i64, i1) local_unnamed_addr

; Function Attrs: ssp uwtable(sync)
define internal void @"\01-[Song setNext:]"(ptr noundef %self, ptr noundef %_cmd, ptr noundef %next) #0 {
entry:
  %ivar = load i32, ptr @"OBJC_IVAR_$_Song._next", align 8, !invariant.load !11
  %ivar.conv = sext i32 %ivar to i64
  tail call void @objc_setProperty_atomic(ptr noundef %self, ptr noundef %_cmd, ptr noundef %next, i64 noundef %ivar.conv), !clang.arc.no_objc_arc_exceptions !11
  ret void
}

declare void @objc_setProperty_atomic(ptr, ptr, ptr, i64) local_unnamed_addr

; Function Attrs: nounwind ssp uwtable(sync)
define internal ptr @"\01-[Song owner]"(ptr noundef %self, ptr nocapture readnone %_cmd) #1 {
entry:
  %ivar = load i32, ptr @"OBJC_IVAR_$_Song._owner", align 8, !invariant.load !11
  %ivar.conv = sext i32 %ivar to i64
  %add.ptr = getelementptr inbounds i8, ptr %self, i64 %ivar.conv
  %0 = tail call ptr @llvm.objc.loadWeakRetained(ptr %add.ptr) #2
  %1 = tail call ptr @llvm.objc.autoreleaseReturnValue(ptr %0) #2
  ret ptr %0
}

; Function Attrs: nounwind
declare ptr @llvm.objc.loadWeakRetained(ptr) #2

; Function Attrs: nounwind
declare ptr @llvm.objc.autoreleaseReturnValue(ptr returned) #2

; Function Attrs: nounwind ssp uwtable(sync)
define internal void @"\01-[Song setOwner:]"(ptr noundef %self, ptr nocapture readnone %_cmd, ptr noundef %owner) #1 {
entry:
  %ivar = load i32, ptr @"OBJC_IVAR_$_Song._owner", align 8, !invariant.load !11
  %ivar.conv = sext i32 %ivar to i64
  %add.ptr = getelementptr inbounds i8, ptr %self, i64 %ivar.conv
  %0 = tail call ptr @llvm.objc.storeWeak(ptr %add.ptr, ptr %owner) #2
  ret void
}

; Function Attrs: nounwind
declare ptr @llvm.objc.storeWeak(ptr, ptr) #2

; Function Attrs: mustprogress nofree norecurse nosync nounwind ssp willreturn memory(read, inaccessiblemem: none) uwtable(sync)
define internal double @"\01-[Song seconds]"(ptr nocapture noundef readonly %self, ptr nocapture readnone %_cmd) #3 {
entry:
  %ivar = load i32, ptr @"OBJC_IVAR_$_Song._seconds", align 8, !invariant.load !11
  %ivar.conv = sext i32 %ivar to i64
  %add.ptr = getelementptr inbounds i8, ptr %self, i64 %ivar.conv
  %load1 = load atomic double, ptr %add.ptr unordered, align 8
  ret double %load1
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind ssp willreturn memory(read, argmem: write, inaccessiblemem: none) uwtable(sync)
define internal void @"\01-[Song setSeconds:]"(ptr nocapture noundef writeonly %self, ptr nocapture readnone %_cmd, double noundef %seconds) #4 {
entry:
  %ivar = load i32, ptr @"OBJC_IVAR_$_Song._seconds", align 8, !invariant.load !11
  %ivar.conv = sext i32 %ivar to i64
  %add.ptr = getelementptr inbounds i8, ptr %self, i64 %ivar.conv
  store atomic double %seconds, ptr %add.ptr unordered, align 8
  ret void
}

; Function Attrs: nounwind ssp uwtable(sync)
define internal void @"\01-[Song .cxx_destruct]"(ptr noundef %self, ptr nocapture readnone %_cmd) #1 {
entry:
  %ivar = load i32, ptr @"OBJC_IVAR_$_Song._owner", align 8, !invariant.load !11
  %ivar.conv = sext i32 %ivar to i64
  %add.ptr = getelementptr inbounds i8, ptr %self, i64 %ivar.conv
  tail call void @llvm.objc.destroyWeak(ptr %add.ptr) #2
  %ivar1 = load i32, ptr @"OBJC_IVAR_$_Song._next", align 8, !invariant.load !11
  %ivar.conv2 = sext i32 %ivar1 to i64
  %add.ptr3 = getelementptr inbounds i8, ptr %self, i64 %ivar.conv2
  tail call void @llvm.objc.storeStrong(ptr %add.ptr3, ptr null) #2
  ret void
}

; Function Attrs: nounwind
declare void @llvm.objc.destroyWeak(ptr) #2

; Function Attrs: nounwind
declare void @llvm.objc.storeStrong(ptr, ptr) #2

; Function Attrs: ssp uwtable(sync)
define ptr @last(ptr noundef %song) local_unnamed_addr #0 {
entry:
  %0 = tail call ptr @llvm.objc.retain(ptr %song) #2
  %1 = load ptr, ptr @OBJC_SELECTOR_REFERENCES_, align 8, !invariant.load !11
  %call17 = tail call ptr @objc_msgSend(ptr noundef %song, ptr noundef %1) [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ], !clang.arc.no_objc_arc_exceptions !11
  tail call void (...) @llvm.objc.clang.arc.noop.use(ptr %call17) #2
  tail call void @llvm.objc.release(ptr %call17) #2, !clang.imprecise_release !11
  %tobool.not8 = icmp eq ptr %call17, null
  br i1 %tobool.not8, label %while.end, label %while.body

while.body:                                       ; preds = %entry, %while.body
  %song.addr.09 = phi ptr [ %call2, %while.body ], [ %song, %entry ]
  %call2 = tail call ptr @objc_msgSend(ptr noundef %song.addr.09, ptr noundef %1) [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ], !clang.arc.no_objc_arc_exceptions !11
  tail call void (...) @llvm.objc.clang.arc.noop.use(ptr %call2) #2
  tail call void @llvm.objc.release(ptr %song.addr.09) #2, !clang.imprecise_release !11
  %call1 = tail call ptr @objc_msgSend(ptr noundef %call2, ptr noundef %1) [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ], !clang.arc.no_objc_arc_exceptions !11
  tail call void (...) @llvm.objc.clang.arc.noop.use(ptr %call1) #2
  tail call void @llvm.objc.release(ptr %call1) #2, !clang.imprecise_release !11
  %tobool.not = icmp eq ptr %call1, null
  br i1 %tobool.not, label %while.end, label %while.body, !llvm.loop !12

while.end:                                        ; preds = %while.body, %entry
  %song.addr.0.lcssa = phi ptr [ %song, %entry ], [ %call2, %while.body ]
  %2 = tail call ptr @llvm.objc.retain(ptr %song.addr.0.lcssa) #2
  tail call void @llvm.objc.release(ptr %song.addr.0.lcssa) #2, !clang.imprecise_release !11
  %3 = tail call ptr @llvm.objc.autoreleaseReturnValue(ptr %song.addr.0.lcssa) #2
  ret ptr %song.addr.0.lcssa
}

; Function Attrs: nounwind
declare ptr @llvm.objc.retain(ptr returned) #2

; Function Attrs: nonlazybind
declare ptr @objc_msgSend(ptr, ptr, ...) local_unnamed_addr #5

; Function Attrs: nounwind
declare ptr @llvm.objc.retainAutoreleasedReturnValue(ptr) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @llvm.objc.clang.arc.noop.use(...) #6

; Function Attrs: nounwind
declare void @llvm.objc.release(ptr) #2

; Function Attrs: ssp uwtable(sync)
define double @play_all(ptr noundef %first) local_unnamed_addr #0 {
entry:
  %0 = tail call ptr @llvm.objc.retain(ptr %first) #2
  %1 = tail call ptr @llvm.objc.retain(ptr %first) #2
  %tobool.not24 = icmp eq ptr %first, null
  br i1 %tobool.not24, label %cleanup11, label %for.body.lr.ph

for.body.lr.ph:                                   ; preds = %entry
  %2 = load ptr, ptr @OBJC_SELECTOR_REFERENCES_.24, align 8
  %3 = load ptr, ptr @OBJC_SELECTOR_REFERENCES_.25, align 8
  %4 = load ptr, ptr @OBJC_SELECTOR_REFERENCES_, align 8
  br label %for.body

for.body:                                         ; preds = %for.body.lr.ph, %for.inc
  %total.026 = phi double [ 0.000000e+00, %for.body.lr.ph ], [ %total.1, %for.inc ]
  %song.025 = phi ptr [ %first, %for.body.lr.ph ], [ %call910, %for.inc ]
  %5 = tail call ptr @llvm.objc.autoreleasePoolPush() #2
  %call1 = tail call ptr @objc_msgSend(ptr noundef nonnull %song.025, ptr noundef %2) [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ], !clang.arc.no_objc_arc_exceptions !11
  tail call void (...) @llvm.objc.clang.arc.noop.use(ptr %call1) #2
  %tobool2.not = icmp eq ptr %call1, null
  br i1 %tobool2.not, label %cleanup, label %if.end

if.end:                                           ; preds = %for.body
  %call = tail call i32 @cancelled(), !clang.arc.no_objc_arc_exceptions !11
  %tobool3.not = icmp eq i32 %call, 0
  br i1 %tobool3.not, label %if.end5, label %cleanup

if.end5:                                          ; preds = %if.end
  tail call void @play(ptr noundef nonnull %song.025), !clang.arc.no_objc_arc_exceptions !11
  %call6 = tail call double @objc_msgSend(ptr noundef nonnull %song.025, ptr noundef %3), !clang.arc.no_objc_arc_exceptions !11
  %add = fadd double %total.026, %call6
  br label %cleanup

cleanup:                                          ; preds = %if.end, %for.body, %if.end5
  %cleanup.dest.slot.0 = phi i32 [ 0, %if.end5 ], [ 4, %for.body ], [ 2, %if.end ]
  %total.1 = phi double [ %add, %if.end5 ], [ %total.026, %for.body ], [ %total.026, %if.end ]
  tail call void @llvm.objc.release(ptr %call1) #2, !clang.imprecise_release !11
  tail call void @llvm.objc.autoreleasePoolPop(ptr %5)
  switch i32 %cleanup.dest.slot.0, label %cleanup11 [
    i32 0, label %for.inc
    i32 4, label %for.inc
  ]

for.inc:                                          ; preds = %cleanup, %cleanup
  %call910 = tail call ptr @objc_msgSend(ptr noundef nonnull %song.025, ptr noundef %4) [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ], !clang.arc.no_objc_arc_exceptions !11
  tail call void (...) @llvm.objc.clang.arc.noop.use(ptr %call910) #2
  tail call void @llvm.objc.release(ptr nonnull %song.025) #2, !clang.imprecise_release !11
  %tobool.not = icmp eq ptr %call910, null
  br i1 %tobool.not, label %cleanup11, label %for.body, !llvm.loop !15

cleanup11:                                        ; preds = %cleanup, %for.inc, %entry
  %song.0.lcssa = phi ptr [ %first, %entry ], [ %song.025, %cleanup ], [ %call910, %for.inc ]
  %total.2 = phi double [ 0.000000e+00, %entry ], [ %total.1, %for.inc ], [ %total.1, %cleanup ]
  tail call void @llvm.objc.release(ptr %song.0.lcssa) #2, !clang.imprecise_release !11
  tail call void @llvm.objc.release(ptr %first) #2, !clang.imprecise_release !11
  ret double %total.2
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(i64 immarg, ptr nocapture) #7

; Function Attrs: nounwind
declare ptr @llvm.objc.autoreleasePoolPush() #2

declare i32 @cancelled() local_unnamed_addr #8

declare void @play(ptr noundef) local_unnamed_addr #8

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(i64 immarg, ptr nocapture) #7

; Function Attrs: nounwind
declare void @llvm.objc.autoreleasePoolPop(ptr) #2

; Function Attrs: ssp uwtable(sync)
define void @play_later(ptr noundef %song) local_unnamed_addr #0 personality ptr @__objc_personality_v0 {
entry:
  %weak = alloca ptr, align 8
  %block = alloca <{ ptr, i32, i32, ptr, ptr, ptr }>, align 8
  %0 = tail call ptr @llvm.objc.retain(ptr %song) #2
  call void @llvm.lifetime.start.p0(i64 8, ptr nonnull %weak) #2
  %1 = call ptr @llvm.objc.initWeak(ptr nonnull %weak, ptr %song) #2
  store ptr @_NSConcreteStackBlock, ptr %block, align 8
  %block.flags = getelementptr inbounds i8, ptr %block, i64 8
  store i32 -1040187392, ptr %block.flags, align 8
  %block.reserved = getelementptr inbounds i8, ptr %block, i64 12
  store i32 0, ptr %block.reserved, align 4
  %block.invoke = getelementptr inbounds i8, ptr %block, i64 16
  store ptr @__play_later_block_invoke, ptr %block.invoke, align 8
  %block.descriptor = getelementptr inbounds i8, ptr %block, i64 24
  store ptr @"__block_descriptor_40_e8_32w_e5_v8\01?0l", ptr %block.descriptor, align 8
  %block.captured = getelementptr inbounds i8, ptr %block, i64 32
  call void @llvm.objc.copyWeak(ptr nonnull %block.captured, ptr nonnull %weak) #2
  invoke void @later(ptr noundef nonnull %block)
          to label %invoke.cont unwind label %lpad, !clang.arc.no_objc_arc_exceptions !11

invoke.cont:                                      ; preds = %entry
  call void @llvm.objc.destroyWeak(ptr nonnull %block.captured) #2
  call void @llvm.objc.destroyWeak(ptr nonnull %weak) #2
  call void @llvm.lifetime.end.p0(i64 8, ptr nonnull %weak) #2
  call void @llvm.objc.release(ptr %song) #2, !clang.imprecise_release !11
  ret void

lpad:                                             ; preds = %entry
  %2 = landingpad { ptr, i32 }
          cleanup
  call void @llvm.objc.destroyWeak(ptr nonnull %block.captured) #2
  call void @llvm.objc.destroyWeak(ptr nonnull %weak) #2
  call void @llvm.lifetime.end.p0(i64 8, ptr nonnull %weak) #2
  resume { ptr, i32 } %2
}

; Function Attrs: nounwind
declare ptr @llvm.objc.initWeak(ptr, ptr) #2

declare void @later(ptr noundef) local_unnamed_addr #8

; Function Attrs: ssp uwtable(sync)
define internal void @__play_later_block_invoke(ptr noundef %.block_descriptor) #0 {
entry:
  %block.capture.addr = getelementptr inbounds i8, ptr %.block_descriptor, i64 32
  %0 = tail call ptr @llvm.objc.loadWeakRetained(ptr nonnull %block.capture.addr) #2
  %tobool.not = icmp eq ptr %0, null
  br i1 %tobool.not, label %if.end, label %if.then

if.then:                                          ; preds = %entry
  tail call void @play(ptr noundef nonnull %0), !clang.arc.no_objc_arc_exceptions !11
  br label %if.end

if.end:                                           ; preds = %if.then, %entry
  tail call void @llvm.objc.release(ptr %0) #2, !clang.imprecise_release !11
  ret void
}

; Function Attrs: ssp uwtable(sync)
define linkonce_odr hidden void @__copy_helper_block_e8_32w(ptr noundef %0, ptr noundef %1) unnamed_addr #0 {
entry:
  %2 = getelementptr inbounds i8, ptr %1, i64 32
  %3 = getelementptr inbounds i8, ptr %0, i64 32
  tail call void @llvm.objc.copyWeak(ptr nonnull %3, ptr nonnull %2) #2
  ret void
}

; Function Attrs: nounwind
declare void @llvm.objc.copyWeak(ptr, ptr) #2

; Function Attrs: ssp uwtable(sync)
define linkonce_odr hidden void @__destroy_helper_block_e8_32w(ptr noundef %0) unnamed_addr #0 {
entry:
  %1 = getelementptr inbounds i8, ptr %0, i64 32
  tail call void @llvm.objc.destroyWeak(ptr nonnull %1) #2
  ret void
}

declare i32 @__objc_personality_v0(...)

; Function Attrs: ssp uwtable(sync)
define noundef ptr @fresh_or(ptr noundef %fallback) local_unnamed_addr #0 personality ptr @__objc_personality_v0 {
entry:
  %0 = tail call ptr @llvm.objc.retain(ptr %fallback) #2
  %1 = load ptr, ptr @"OBJC_CLASSLIST_REFERENCES_$_", align 8
  %2 = tail call ptr @objc_alloc_init(ptr %1), !clang.arc.no_objc_arc_exceptions !11
  invoke void @play(ptr noundef %2)
          to label %eh.cont unwind label %lpad, !clang.arc.no_objc_arc_exceptions !11

eh.cont:                                          ; preds = %entry
  %3 = tail call ptr @llvm.objc.retain(ptr %2) #2
  br label %cleanup

lpad:                                             ; preds = %entry
  %4 = landingpad { ptr, i32 }
          cleanup
          catch ptr @OBJC_EHTYPE_id
  %5 = extractvalue { ptr, i32 } %4, 1
  %6 = tail call i32 @llvm.eh.typeid.for.p0(ptr nonnull @OBJC_EHTYPE_id) #2
  %matches = icmp eq i32 %5, %6
  br i1 %matches, label %catch, label %ehcleanup

catch:                                            ; preds = %lpad
  %7 = extractvalue { ptr, i32 } %4, 0
  %exn.adjusted = tail call ptr @objc_begin_catch(ptr %7) #2
  %8 = tail call ptr @llvm.objc.retain(ptr %exn.adjusted) #2
  %9 = tail call ptr @llvm.objc.retain(ptr %fallback) #2
  tail call void @llvm.objc.release(ptr %exn.adjusted) #2, !clang.imprecise_release !11
  tail call void @objc_end_catch() #2
  br label %cleanup

cleanup:                                          ; preds = %eh.cont, %catch
  %retval.0 = phi ptr [ %2, %eh.cont ], [ %fallback, %catch ]
  tail call void @llvm.objc.release(ptr %2) #2, !clang.imprecise_release !11
  tail call void @llvm.objc.release(ptr %fallback) #2, !clang.imprecise_release !11
  %10 = tail call ptr @llvm.objc.autoreleaseReturnValue(ptr %retval.0) #2
  ret ptr %retval.0

ehcleanup:                                        ; preds = %lpad
  resume { ptr, i32 } %4
}

declare ptr @objc_alloc_init(ptr) local_unnamed_addr

declare ptr @objc_begin_catch(ptr) local_unnamed_addr

declare void @objc_end_catch() local_unnamed_addr

; Function Attrs: nofree nosync nounwind memory(none)
declare i32 @llvm.eh.typeid.for.p0(ptr) #9

attributes #0 = { ssp uwtable(sync) "frame-pointer"="non-leaf" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="apple-m1" "target-features"="+aes,+altnzcv,+ccdp,+ccidx,+complxnum,+crc,+dit,+dotprod,+flagm,+fp-armv8,+fp16fml,+fptoint,+fullfp16,+jsconv,+lse,+neon,+pauth,+perfmon,+predres,+ras,+rcpc,+rdm,+sb,+sha2,+sha3,+specrestrict,+ssbs,+v8.1a,+v8.2a,+v8.3a,+v8.4a,+v8a,+zcm,+zcz" }
attributes #1 = { nounwind ssp uwtable(sync) "frame-pointer"="non-leaf" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="apple-m1" "target-features"="+aes,+altnzcv,+ccdp,+ccidx,+complxnum,+crc,+dit,+dotprod,+flagm,+fp-armv8,+fp16fml,+fptoint,+fullfp16,+jsconv,+lse,+neon,+pauth,+perfmon,+predres,+ras,+rcpc,+rdm,+sb,+sha2,+sha3,+specrestrict,+ssbs,+v8.1a,+v8.2a,+v8.3a,+v8.4a,+v8a,+zcm,+zcz" }
attributes #2 = { nounwind }
attributes #3 = { mustprogress nofree norecurse nosync nounwind ssp willreturn memory(read, inaccessiblemem: none) uwtable(sync) "frame-pointer"="non-leaf" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="apple-m1" "target-features"="+aes,+altnzcv,+ccdp,+ccidx,+complxnum,+crc,+dit,+dotprod,+flagm,+fp-armv8,+fp16fml,+fptoint,+fullfp16,+jsconv,+lse,+neon,+pauth,+perfmon,+predres,+ras,+rcpc,+rdm,+sb,+sha2,+sha3,+specrestrict,+ssbs,+v8.1a,+v8.2a,+v8.3a,+v8.4a,+v8a,+zcm,+zcz" }
attributes #4 = { mustprogress nofree norecurse nosync nounwind ssp willreturn memory(read, argmem: write, inaccessiblemem: none) uwtable(sync) "frame-pointer"="non-leaf" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="apple-m1" "target-features"="+aes,+altnzcv,+ccdp,+ccidx,+complxnum,+crc,+dit,+dotprod,+flagm,+fp-armv8,+fp16fml,+fptoint,+fullfp16,+jsconv,+lse,+neon,+pauth,+perfmon,+predres,+ras,+rcpc,+rdm,+sb,+sha2,+sha3,+specrestrict,+ssbs,+v8.1a,+v8.2a,+v8.3a,+v8.4a,+v8a,+zcm,+zcz" }
attributes #5 = { nonlazybind }
attributes #6 = { mustprogress nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }
attributes #7 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #8 = { "frame-pointer"="non-leaf" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="apple-m1" "target-features"="+aes,+altnzcv,+ccdp,+ccidx,+complxnum,+crc,+dit,+dotprod,+flagm,+fp-armv8,+fp16fml,+fptoint,+fullfp16,+jsconv,+lse,+neon,+pauth,+perfmon,+predres,+ras,+rcpc,+rdm,+sb,+sha2,+sha3,+specrestrict,+ssbs,+v8.1a,+v8.2a,+v8.3a,+v8.4a,+v8a,+zcm,+zcz" }
attributes #9 = { nofree nosync nounwind memory(none) }

!llvm.module.flags = !{!0, !1, !2, !3, !4, !5, !6, !7, !8, !9}
!llvm.ident = !{!10}

!0 = !{i32 1, !"clang.arc.retainAutoreleasedReturnValueMarker", !"mov\09fp, fp\09\09// marker for objc_retainAutoreleaseReturnValue"}
!1 = !{i32 1, !"Objective-C Version", i32 2}
!2 = !{i32 1, !"Objective-C Image Info Version", i32 0}
!3 = !{i32 1, !"Objective-C Image Info Section", !"__DATA,__objc_imageinfo,regular,no_dead_strip"}
!4 = !{i32 1, !"Objective-C Garbage Collection", i8 0}
!5 = !{i32 1, !"Objective-C Class Properties", i32 64}
!6 = !{i32 1, !"wchar_size", i32 4}
!7 = !{i32 8, !"PIC Level", i32 2}
!8 = !{i32 7, !"uwtable", i32 1}
!9 = !{i32 7, !"frame-pointer", i32 1}
!10 = !{!"Debian clang version 19.1.7 (3~deb12u1)"}
!11 = !{}
!12 = distinct !{!12, !13, !14}
!13 = !{!"llvm.loop.mustprogress"}
!14 = !{!"llvm.loop.unroll.disable"}
!15 = distinct !{!15, !13, !14}
