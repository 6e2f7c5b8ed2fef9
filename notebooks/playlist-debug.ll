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

@OBJC_IVAR_$_Song._next = hidden global i32 0, section "__DATA, __objc_ivar", align 4
@OBJC_IVAR_$_Song._owner = hidden global i32 8, section "__DATA, __objc_ivar", align 4
@OBJC_IVAR_$_Song._seconds = hidden global i32 16, section "__DATA, __objc_ivar", align 4
@_objc_empty_cache = external global %struct._objc_cache
@OBJC_METACLASS_$_Object = external global %struct._class_t
@OBJC_CLASS_NAME_ = private unnamed_addr constant [5 x i8] c"Song\00", section "__TEXT,__objc_classname,cstring_literals", align 1
@_OBJC_METACLASS_RO_$_Song = internal global %struct._class_ro_t { i32 389, i32 40, i32 40, ptr null, ptr @OBJC_CLASS_NAME_, ptr null, ptr null, ptr null, ptr null, ptr null }, section "__DATA, __objc_const", align 8
@OBJC_METACLASS_$_Song = global %struct._class_t { ptr @OBJC_METACLASS_$_Object, ptr @OBJC_METACLASS_$_Object, ptr @_objc_empty_cache, ptr null, ptr @_OBJC_METACLASS_RO_$_Song }, section "__DATA, __objc_data", align 8
@OBJC_CLASS_$_Object = external global %struct._class_t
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
@_OBJC_$_INSTANCE_METHODS_Song = internal global { i32, i32, [7 x %struct._objc_method] } { i32 24, i32 7, [7 x %struct._objc_method] [%struct._objc_method { ptr @OBJC_METH_VAR_NAME_, ptr @OBJC_METH_VAR_TYPE_, ptr @"\01-[Song next]" }, %struct._objc_method { ptr @OBJC_METH_VAR_NAME_.2, ptr @OBJC_METH_VAR_TYPE_.3, ptr @"\01-[Song setNext:]" }, %struct._objc_method { ptr @OBJC_METH_VAR_NAME_.4, ptr @OBJC_METH_VAR_TYPE_, ptr @"\01-[Song owner]" }, %struct._objc_method { ptr @OBJC_METH_VAR_NAME_.5, ptr @OBJC_METH_VAR_TYPE_.3, ptr @"\01-[Song setOwner:]" }, %struct._objc_method { ptr @OBJC_METH_VAR_NAME_.6, ptr @OBJC_METH_VAR_TYPE_.7, ptr @"\01-[Song seconds]" }, %struct._objc_method { ptr @OBJC_METH_VAR_NAME_.8, ptr @OBJC_METH_VAR_TYPE_.9, ptr @"\01-[Song setSeconds:]" }, %struct._objc_method { ptr @OBJC_METH_VAR_NAME_.10, ptr @OBJC_METH_VAR_TYPE_.11, ptr @"\01-[Song .cxx_destruct]" }] }, section "__DATA, __objc_const", align 8
@OBJC_METH_VAR_NAME_.12 = private unnamed_addr constant [6 x i8] c"_next\00", section "__TEXT,__objc_methname,cstring_literals", align 1
@OBJC_METH_VAR_TYPE_.13 = private unnamed_addr constant [8 x i8] c"@\22Song\22\00", section "__TEXT,__objc_methtype,cstring_literals", align 1
@OBJC_METH_VAR_NAME_.14 = private unnamed_addr constant [7 x i8] c"_owner\00", section "__TEXT,__objc_methname,cstring_literals", align 1
@OBJC_METH_VAR_TYPE_.15 = private unnamed_addr constant [2 x i8] c"@\00", section "__TEXT,__objc_methtype,cstring_literals", align 1
@OBJC_METH_VAR_NAME_.16 = private unnamed_addr constant [9 x i8] c"_seconds\00", section "__TEXT,__objc_methname,cstring_literals", align 1
@OBJC_METH_VAR_TYPE_.17 = private unnamed_addr constant [2 x i8] c"d\00", section "__TEXT,__objc_methtype,cstring_literals", align 1
@_OBJC_$_INSTANCE_VARIABLES_Song = internal global { i32, i32, [3 x %struct._ivar_t] } { i32 32, i32 3, [3 x %struct._ivar_t] [%struct._ivar_t { ptr @OBJC_IVAR_$_Song._next, ptr @OBJC_METH_VAR_NAME_.12, ptr @OBJC_METH_VAR_TYPE_.13, i32 3, i32 8 }, %struct._ivar_t { ptr @OBJC_IVAR_$_Song._owner, ptr @OBJC_METH_VAR_NAME_.14, ptr @OBJC_METH_VAR_TYPE_.15, i32 3, i32 8 }, %struct._ivar_t { ptr @OBJC_IVAR_$_Song._seconds, ptr @OBJC_METH_VAR_NAME_.16, ptr @OBJC_METH_VAR_TYPE_.17, i32 3, i32 8 }] }, section "__DATA, __objc_const", align 8
@OBJC_CLASS_NAME_.18 = private unnamed_addr constant [2 x i8] c"\11\00", section "__TEXT,__objc_classname,cstring_literals", align 1
@OBJC_PROP_NAME_ATTR_ = private unnamed_addr constant [5 x i8] c"next\00", section "__TEXT,__objc_methname,cstring_literals", align 1
@OBJC_PROP_NAME_ATTR_.19 = private unnamed_addr constant [18 x i8] c"T@\22Song\22,&,V_next\00", section "__TEXT,__objc_methname,cstring_literals", align 1
@OBJC_PROP_NAME_ATTR_.20 = private unnamed_addr constant [6 x i8] c"owner\00", section "__TEXT,__objc_methname,cstring_literals", align 1
@OBJC_PROP_NAME_ATTR_.21 = private unnamed_addr constant [13 x i8] c"T@,W,V_owner\00", section "__TEXT,__objc_methname,cstring_literals", align 1
@OBJC_PROP_NAME_ATTR_.22 = private unnamed_addr constant [8 x i8] c"seconds\00", section "__TEXT,__objc_methname,cstring_literals", align 1
@OBJC_PROP_NAME_ATTR_.23 = private unnamed_addr constant [13 x i8] c"Td,V_seconds\00", section "__TEXT,__objc_methname,cstring_literals", align 1
@_OBJC_$_PROP_LIST_Song = internal global { i32, i32, [3 x %struct._prop_t] } { i32 16, i32 3, [3 x %struct._prop_t] [%struct._prop_t { ptr @OBJC_PROP_NAME_ATTR_, ptr @OBJC_PROP_NAME_ATTR_.19 }, %struct._prop_t { ptr @OBJC_PROP_NAME_ATTR_.20, ptr @OBJC_PROP_NAME_ATTR_.21 }, %struct._prop_t { ptr @OBJC_PROP_NAME_ATTR_.22, ptr @OBJC_PROP_NAME_ATTR_.23 }] }, section "__DATA, __objc_const", align 8
@_OBJC_CLASS_RO_$_Song = internal global %struct._class_ro_t { i32 388, i32 0, i32 24, ptr @OBJC_CLASS_NAME_.1, ptr @OBJC_CLASS_NAME_, ptr @_OBJC_$_INSTANCE_METHODS_Song, ptr null, ptr @_OBJC_$_INSTANCE_VARIABLES_Song, ptr @OBJC_CLASS_NAME_.18, ptr @_OBJC_$_PROP_LIST_Song }, section "__DATA, __objc_const", align 8
@OBJC_CLASS_$_Song = global %struct._class_t { ptr @OBJC_METACLASS_$_Song, ptr @OBJC_CLASS_$_Object, ptr @_objc_empty_cache, ptr null, ptr @_OBJC_CLASS_RO_$_Song }, section "__DATA, __objc_data", align 8
@OBJC_SELECTOR_REFERENCES_ = internal externally_initialized global ptr @OBJC_METH_VAR_NAME_, section "__DATA,__objc_selrefs,literal_pointers,no_dead_strip", align 8
@OBJC_SELECTOR_REFERENCES_.24 = internal externally_initialized global ptr @OBJC_METH_VAR_NAME_.4, section "__DATA,__objc_selrefs,literal_pointers,no_dead_strip", align 8
@OBJC_SELECTOR_REFERENCES_.25 = internal externally_initialized global ptr @OBJC_METH_VAR_NAME_.6, section "__DATA,__objc_selrefs,literal_pointers,no_dead_strip", align 8
@_NSConcreteStackBlock = external global ptr
@.str = private unnamed_addr constant [6 x i8] c"v8@?0\00", align 1
@"__block_descriptor_40_e8_32w_e5_v8\01?0l" = linkonce_odr hidden unnamed_addr constant { i64, i64, ptr, ptr, ptr, i64 } { i64 0, i64 40, ptr @__copy_helper_block_e8_32w, ptr @__destroy_helper_block_e8_32w, ptr @.str, i64 1 }, align 8
@OBJC_CLASSLIST_REFERENCES_$_ = internal global ptr @OBJC_CLASS_$_Song, section "__DATA,__objc_classrefs,regular,no_dead_strip", align 8
@OBJC_EHTYPE_id = external global %struct._objc_typeinfo
@OBJC_LABEL_CLASS_$ = private global [1 x ptr] [ptr @OBJC_CLASS_$_Song], section "__DATA,__objc_classlist,regular,no_dead_strip", align 8
@llvm.compiler.used = appending global [35 x ptr] [ptr @OBJC_CLASSLIST_REFERENCES_$_, ptr @OBJC_CLASS_NAME_, ptr @OBJC_CLASS_NAME_.1, ptr @OBJC_CLASS_NAME_.18, ptr @OBJC_LABEL_CLASS_$, ptr @OBJC_METH_VAR_NAME_, ptr @OBJC_METH_VAR_NAME_.10, ptr @OBJC_METH_VAR_NAME_.12, ptr @OBJC_METH_VAR_NAME_.14, ptr @OBJC_METH_VAR_NAME_.16, ptr @OBJC_METH_VAR_NAME_.2, ptr @OBJC_METH_VAR_NAME_.4, ptr @OBJC_METH_VAR_NAME_.5, ptr @OBJC_METH_VAR_NAME_.6, ptr @OBJC_METH_VAR_NAME_.8, ptr @OBJC_METH_VAR_TYPE_, ptr @OBJC_METH_VAR_TYPE_.11, ptr @OBJC_METH_VAR_TYPE_.13, ptr @OBJC_METH_VAR_TYPE_.15, ptr @OBJC_METH_VAR_TYPE_.17, ptr @OBJC_METH_VAR_TYPE_.3, ptr @OBJC_METH_VAR_TYPE_.7, ptr @OBJC_METH_VAR_TYPE_.9, ptr @OBJC_PROP_NAME_ATTR_, ptr @OBJC_PROP_NAME_ATTR_.19, ptr @OBJC_PROP_NAME_ATTR_.20, ptr @OBJC_PROP_NAME_ATTR_.21, ptr @OBJC_PROP_NAME_ATTR_.22, ptr @OBJC_PROP_NAME_ATTR_.23, ptr @OBJC_SELECTOR_REFERENCES_, ptr @OBJC_SELECTOR_REFERENCES_.24, ptr @OBJC_SELECTOR_REFERENCES_.25, ptr @_OBJC_$_INSTANCE_METHODS_Song, ptr @_OBJC_$_INSTANCE_VARIABLES_Song, ptr @_OBJC_$_PROP_LIST_Song], section "llvm.metadata"

define internal ptr @"\01-[Song next]"(ptr noundef %self, ptr noundef %_cmd) #0 !dbg !61 {
entry:
  #dbg_value(ptr %self, !63, !DIExpression(), !67)
  #dbg_value(ptr %_cmd, !65, !DIExpression(), !67)
  %ivar = load i32, ptr @OBJC_IVAR_$_Song._next, align 8, !dbg !68, !invariant.load !7
  %ivar.conv = sext i32 %ivar to i64, !dbg !68
  %call = tail call ptr @objc_getProperty(ptr noundef %self, ptr noundef %_cmd, i64 noundef %ivar.conv, i1 noundef zeroext true), !dbg !68, !clang.arc.no_objc_arc_exceptions !7
  ret ptr %call, !dbg !68
}

declare ptr @objc_getProperty(ptr, ptr, i64, i1) local_unnamed_addr

define internal void @"\01-[Song setNext:]"(ptr noundef %self, ptr noundef %_cmd, ptr noundef %next) #0 !dbg !69 {
entry:
  #dbg_value(ptr %self, !71, !DIExpression(), !74)
  #dbg_value(ptr %_cmd, !72, !DIExpression(), !74)
  #dbg_value(ptr %next, !73, !DIExpression(), !74)
  %ivar = load i32, ptr @OBJC_IVAR_$_Song._next, align 8, !dbg !75, !invariant.load !7
  %ivar.conv = sext i32 %ivar to i64, !dbg !75
  tail call void @objc_setProperty_atomic(ptr noundef %self, ptr noundef %_cmd, ptr noundef %next, i64 noundef %ivar.conv), !dbg !75, !clang.arc.no_objc_arc_exceptions !7
  ret void, !dbg !75
}

declare void @objc_setProperty_atomic(ptr, ptr, ptr, i64) local_unnamed_addr

define internal ptr @"\01-[Song owner]"(ptr noundef %self, ptr nocapture noundef readnone %_cmd) #1 !dbg !76 {
entry:
  #dbg_value(ptr %self, !78, !DIExpression(), !80)
  #dbg_value(ptr %_cmd, !79, !DIExpression(), !80)
  %ivar = load i32, ptr @OBJC_IVAR_$_Song._owner, align 8, !dbg !81, !invariant.load !7
  %ivar.conv = sext i32 %ivar to i64, !dbg !81
  %add.ptr = getelementptr inbounds i8, ptr %self, i64 %ivar.conv, !dbg !81
  %0 = tail call ptr @llvm.objc.loadWeakRetained(ptr %add.ptr) #2, !dbg !81
  %1 = tail call ptr @llvm.objc.autoreleaseReturnValue(ptr %0) #2, !dbg !81
  ret ptr %0, !dbg !81
}

declare ptr @llvm.objc.loadWeakRetained(ptr) #2

declare ptr @llvm.objc.autoreleaseReturnValue(ptr returned) #2

define internal void @"\01-[Song setOwner:]"(ptr noundef %self, ptr nocapture noundef readnone %_cmd, ptr noundef %owner) #1 !dbg !82 {
entry:
  #dbg_value(ptr %self, !84, !DIExpression(), !87)
  #dbg_value(ptr %_cmd, !85, !DIExpression(), !87)
  #dbg_value(ptr %owner, !86, !DIExpression(), !87)
  %ivar = load i32, ptr @OBJC_IVAR_$_Song._owner, align 8, !dbg !87, !invariant.load !7
  %ivar.conv = sext i32 %ivar to i64, !dbg !87
  %add.ptr = getelementptr inbounds i8, ptr %self, i64 %ivar.conv, !dbg !87
  %0 = tail call ptr @llvm.objc.storeWeak(ptr %add.ptr, ptr %owner) #2, !dbg !87
  ret void, !dbg !88
}

declare ptr @llvm.objc.storeWeak(ptr, ptr) #2

define internal double @"\01-[Song seconds]"(ptr nocapture noundef readonly %self, ptr nocapture noundef readnone %_cmd) #3 !dbg !89 {
entry:
  #dbg_value(ptr %self, !91, !DIExpression(), !93)
  #dbg_value(ptr %_cmd, !92, !DIExpression(), !93)
  %ivar = load i32, ptr @OBJC_IVAR_$_Song._seconds, align 8, !dbg !94, !invariant.load !7
  %ivar.conv = sext i32 %ivar to i64, !dbg !94
  %add.ptr = getelementptr inbounds i8, ptr %self, i64 %ivar.conv, !dbg !94
  %load1 = load atomic double, ptr %add.ptr unordered, align 8, !dbg !94
  ret double %load1, !dbg !94
}

define internal void @"\01-[Song setSeconds:]"(ptr nocapture noundef writeonly %self, ptr nocapture noundef readnone %_cmd, double noundef %seconds) #4 !dbg !95 {
entry:
  #dbg_value(ptr %self, !97, !DIExpression(), !100)
  #dbg_value(ptr %_cmd, !98, !DIExpression(), !100)
  #dbg_value(double %seconds, !99, !DIExpression(), !100)
  %ivar = load i32, ptr @OBJC_IVAR_$_Song._seconds, align 8, !dbg !101, !invariant.load !7
  %ivar.conv = sext i32 %ivar to i64, !dbg !101
  %add.ptr = getelementptr inbounds i8, ptr %self, i64 %ivar.conv, !dbg !101
  store atomic double %seconds, ptr %add.ptr unordered, align 8, !dbg !101
  ret void, !dbg !101
}

define internal void @"\01-[Song .cxx_destruct]"(ptr noundef %self, ptr nocapture noundef readnone %_cmd) #1 !dbg !102 {
entry:
  #dbg_value(ptr %self, !104, !DIExpression(), !106)
  #dbg_value(ptr %_cmd, !105, !DIExpression(), !106)
  %ivar = load i32, ptr @OBJC_IVAR_$_Song._owner, align 8, !dbg !107, !invariant.load !7
  %ivar.conv = sext i32 %ivar to i64, !dbg !107
  %add.ptr = getelementptr inbounds i8, ptr %self, i64 %ivar.conv, !dbg !107
  tail call void @llvm.objc.destroyWeak(ptr %add.ptr) #2, !dbg !107
  %ivar1 = load i32, ptr @OBJC_IVAR_$_Song._next, align 8, !dbg !107, !invariant.load !7
  %ivar.conv2 = sext i32 %ivar1 to i64, !dbg !107
  %add.ptr3 = getelementptr inbounds i8, ptr %self, i64 %ivar.conv2, !dbg !107
  tail call void @llvm.objc.storeStrong(ptr %add.ptr3, ptr null) #2, !dbg !107
  ret void, !dbg !107
}

declare void @llvm.objc.destroyWeak(ptr) #2

declare void @llvm.objc.storeStrong(ptr, ptr) #2

define ptr @last(ptr noundef %song) local_unnamed_addr #0 !dbg !108 {
entry:
  %0 = tail call ptr @llvm.objc.retain(ptr %song) #2
  #dbg_value(ptr %song, !112, !DIExpression(), !113)
  %1 = load ptr, ptr @OBJC_SELECTOR_REFERENCES_, align 8, !invariant.load !7
  #dbg_value(ptr %song, !112, !DIExpression(), !113)
  %call17 = tail call ptr @objc_msgSend(ptr noundef %song, ptr noundef %1) [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ], !dbg !114, !clang.arc.no_objc_arc_exceptions !7
  tail call void (...) @llvm.objc.clang.arc.noop.use(ptr %call17) #2, !dbg !114
  tail call void @llvm.objc.release(ptr %call17) #2, !dbg !115, !clang.imprecise_release !{}
  %tobool.not8 = icmp eq ptr %call17, null, !dbg !116
  br i1 %tobool.not8, label %while.end, label %while.body.preheader

while.body.preheader:
  br label %while.body

while.body:
  %song.1 = phi ptr [ %song, %while.body.preheader ], [ %song.2, %while.body ]
  #dbg_value(ptr %song.1, !112, !DIExpression(), !113)
  %song.2 = tail call ptr @objc_msgSend(ptr noundef %song.1, ptr noundef %1) [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ], !dbg !117, !clang.arc.no_objc_arc_exceptions !7
  tail call void (...) @llvm.objc.clang.arc.noop.use(ptr %song.2) #2, !dbg !118
  #dbg_value(ptr %song.2, !112, !DIExpression(), !113)
  tail call void @llvm.objc.release(ptr %song.1) #2, !dbg !118, !clang.imprecise_release !{}
  %call1 = tail call ptr @objc_msgSend(ptr noundef %song.2, ptr noundef %1) [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ], !dbg !114, !clang.arc.no_objc_arc_exceptions !7
  tail call void (...) @llvm.objc.clang.arc.noop.use(ptr %call1) #2, !dbg !114
  tail call void @llvm.objc.release(ptr %call1) #2, !dbg !115, !clang.imprecise_release !{}
  %tobool.not = icmp eq ptr %call1, null, !dbg !116
  br i1 %tobool.not, label %while.end.loopexit, label %while.body

while.end.loopexit:
  %call2.lcssa = phi ptr [ %song.2, %while.body ]
  br label %while.end

while.end:
  %song.addr.0.lcssa = phi ptr [ %song, %entry ], [ %call2.lcssa, %while.end.loopexit ]
  %2 = tail call ptr @llvm.objc.retain(ptr %song.addr.0.lcssa) #2
  tail call void @llvm.objc.release(ptr %song.addr.0.lcssa) #2, !clang.imprecise_release !{}
  %3 = tail call ptr @llvm.objc.autoreleaseReturnValue(ptr %song.addr.0.lcssa) #2, !dbg !121
  ret ptr %song.addr.0.lcssa, !dbg !121
}

declare ptr @llvm.objc.retain(ptr returned) #2

declare ptr @objc_msgSend(ptr, ptr, ...) local_unnamed_addr #5

declare ptr @llvm.objc.retainAutoreleasedReturnValue(ptr) #2

declare void @llvm.objc.clang.arc.noop.use(...) #6

declare void @llvm.objc.release(ptr) #2

define double @play_all(ptr noundef %first) local_unnamed_addr #0 !dbg !122 {
entry:
  %0 = tail call ptr @llvm.objc.retain(ptr %first) #2
  #dbg_value(ptr %first, !126, !DIExpression(), !134)
  #dbg_value(double 0.0, !127, !DIExpression(), !134)
  %1 = tail call ptr @llvm.objc.retain(ptr %first) #2, !dbg !135
  #dbg_value(ptr %first, !128, !DIExpression(), !136)
  #dbg_value(double 0.0, !127, !DIExpression(), !134)
  %tobool.not31 = icmp eq ptr %first, null, !dbg !137
  br i1 %tobool.not31, label %cleanup11, label %for.body.lr.ph, !dbg !137

for.body.lr.ph:
  %2 = load ptr, ptr @OBJC_SELECTOR_REFERENCES_.24, align 8
  %3 = load ptr, ptr @OBJC_SELECTOR_REFERENCES_.25, align 8
  %4 = load ptr, ptr @OBJC_SELECTOR_REFERENCES_, align 8
  br label %for.body, !dbg !137

for.body:
  %total = phi double [ 0.0, %for.body.lr.ph ], [ %total.2, %for.inc ]
  %song = phi ptr [ %first, %for.body.lr.ph ], [ %song.1, %for.inc ]
  #dbg_value(double %total, !127, !DIExpression(), !134)
  #dbg_value(ptr %song, !128, !DIExpression(), !136)
  %5 = tail call ptr @llvm.objc.autoreleasePoolPush() #2, !dbg !138
  %owner = tail call ptr @objc_msgSend(ptr noundef nonnull %song, ptr noundef %2) [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ], !dbg !139, !clang.arc.no_objc_arc_exceptions !7
  tail call void (...) @llvm.objc.clang.arc.noop.use(ptr %owner) #2, !dbg !140
  #dbg_value(ptr %owner, !130, !DIExpression(), !141)
  %tobool2.not = icmp eq ptr %owner, null, !dbg !142
  br i1 %tobool2.not, label %for.inc, label %if.end, !dbg !144

if.end:
  %call = tail call i32 @cancelled(), !dbg !145, !clang.arc.no_objc_arc_exceptions !7
  %tobool3.not = icmp eq i32 %call, 0, !dbg !145
  br i1 %tobool3.not, label %if.end5, label %cleanup, !dbg !147

if.end5:
  tail call void @play(ptr noundef nonnull %song), !dbg !148, !clang.arc.no_objc_arc_exceptions !7
  %call6 = tail call double @objc_msgSend(ptr noundef nonnull %song, ptr noundef %3), !dbg !149, !clang.arc.no_objc_arc_exceptions !7
  %total.1 = fadd double %total, %call6, !dbg !150
  #dbg_value(double %total.1, !127, !DIExpression(), !134)
  br label %for.inc, !dbg !151

cleanup:
  %total.033.lcssa = phi double [ %total, %if.end ]
  %song.032.lcssa = phi ptr [ %song, %if.end ]
  %.lcssa = phi ptr [ %5, %if.end ]
  %call1.lcssa = phi ptr [ %owner, %if.end ]
  tail call void @llvm.objc.release(ptr nonnull %call1.lcssa) #2, !clang.imprecise_release !{}
  tail call void @llvm.objc.autoreleasePoolPop(ptr %.lcssa)
  br label %cleanup11

for.inc:
  %total.2 = phi double [ %total, %for.body ], [ %total.1, %if.end5 ]
  #dbg_value(double %total.2, !127, !DIExpression(), !134)
  tail call void @llvm.objc.release(ptr %owner) #2, !dbg !151, !clang.imprecise_release !{}
  tail call void @llvm.objc.autoreleasePoolPop(ptr %5), !dbg !151
  %song.1 = tail call ptr @objc_msgSend(ptr noundef nonnull %song, ptr noundef %4) [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ], !dbg !153, !clang.arc.no_objc_arc_exceptions !7
  tail call void (...) @llvm.objc.clang.arc.noop.use(ptr %song.1) #2, !dbg !154
  #dbg_value(ptr %song.1, !128, !DIExpression(), !136)
  tail call void @llvm.objc.release(ptr nonnull %song) #2, !dbg !154, !clang.imprecise_release !{}
  %tobool.not = icmp eq ptr %song.1, null, !dbg !137
  br i1 %tobool.not, label %cleanup11.loopexit, label %for.body

cleanup11.loopexit:
  %total.1.ph.lcssa = phi double [ %total.2, %for.inc ]
  br label %cleanup11

cleanup11:
  %song.030 = phi ptr [ null, %entry ], [ %song.032.lcssa, %cleanup ], [ null, %cleanup11.loopexit ]
  %total.3 = phi double [ 0.0, %entry ], [ %total.033.lcssa, %cleanup ], [ %total.1.ph.lcssa, %cleanup11.loopexit ]
  #dbg_value(double %total.3, !127, !DIExpression(), !134)
  tail call void @llvm.objc.release(ptr %song.030) #2, !clang.imprecise_release !{}
  tail call void @llvm.objc.release(ptr %first) #2, !dbg !157, !clang.imprecise_release !{}
  ret double %total.3, !dbg !157
}

declare void @llvm.lifetime.start.p0(i64 immarg, ptr nocapture) #7

declare ptr @llvm.objc.autoreleasePoolPush() #2

declare !dbg !158 i32 @cancelled() local_unnamed_addr #8

declare !dbg !162 void @play(ptr noundef) local_unnamed_addr #8

declare void @llvm.lifetime.end.p0(i64 immarg, ptr nocapture) #7

declare void @llvm.objc.autoreleasePoolPop(ptr) #2

define void @play_later(ptr noundef %song) local_unnamed_addr #0 personality ptr @__objc_personality_v0 !dbg !165 {
entry:
  %weak = alloca ptr, align 8
  %block = alloca <{ ptr, i32, i32, ptr, ptr, ptr }>, align 8
  %0 = tail call ptr @llvm.objc.retain(ptr %song) #2
  #dbg_value(ptr %song, !167, !DIExpression(), !169)
  call void @llvm.lifetime.start.p0(i64 8, ptr nonnull %weak) #2, !dbg !170
  #dbg_value(ptr %weak, !168, !DIExpression(DW_OP_deref), !169)
  %1 = call ptr @llvm.objc.initWeak(ptr nonnull %weak, ptr %song) #2, !dbg !171
  store ptr @_NSConcreteStackBlock, ptr %block, align 8, !dbg !172
  %block.flags = getelementptr inbounds i8, ptr %block, i64 8, !dbg !172
  store i32 -1040187392, ptr %block.flags, align 8, !dbg !172
  %block.reserved = getelementptr inbounds i8, ptr %block, i64 12, !dbg !172
  store i32 0, ptr %block.reserved, align 4, !dbg !172
  %block.invoke = getelementptr inbounds i8, ptr %block, i64 16, !dbg !172
  store ptr @__play_later_block_invoke, ptr %block.invoke, align 8, !dbg !172
  %block.descriptor = getelementptr inbounds i8, ptr %block, i64 24, !dbg !172
  store ptr @"__block_descriptor_40_e8_32w_e5_v8\01?0l", ptr %block.descriptor, align 8, !dbg !172
  %block.captured = getelementptr inbounds i8, ptr %block, i64 32, !dbg !172
  call void @llvm.objc.copyWeak(ptr nonnull %block.captured, ptr nonnull %weak) #2, !dbg !172
  invoke void @later(ptr noundef nonnull %block) to label %invoke.cont unwind label %lpad, !dbg !173, !clang.arc.no_objc_arc_exceptions !7

invoke.cont:
  call void @llvm.objc.destroyWeak(ptr nonnull %block.captured) #2, !dbg !174
  #dbg_value(ptr %weak, !168, !DIExpression(DW_OP_deref), !169)
  call void @llvm.objc.destroyWeak(ptr nonnull %weak) #2, !dbg !174
  call void @llvm.lifetime.end.p0(i64 8, ptr nonnull %weak) #2, !dbg !174
  call void @llvm.objc.release(ptr %song) #2, !dbg !174, !clang.imprecise_release !{}
  ret void, !dbg !174

lpad:
  %2 = landingpad { ptr, i32 } cleanup, !dbg !174
  call void @llvm.objc.destroyWeak(ptr nonnull %block.captured) #2, !dbg !173
  #dbg_value(ptr %weak, !168, !DIExpression(DW_OP_deref), !169)
  call void @llvm.objc.destroyWeak(ptr nonnull %weak) #2, !dbg !174
  call void @llvm.lifetime.end.p0(i64 8, ptr nonnull %weak) #2, !dbg !174
  resume { ptr, i32 } %2, !dbg !174
}

declare ptr @llvm.objc.initWeak(ptr, ptr) #2

declare !dbg !175 void @later(ptr noundef) local_unnamed_addr #8

define internal void @__play_later_block_invoke(ptr noundef %.block_descriptor) #0 !dbg !196 {
entry:
  #dbg_value(ptr %.block_descriptor, !200, !DIExpression(), !220)
  #dbg_declare(ptr %.block_descriptor, !221, !DIExpression(DW_OP_deref, DW_OP_plus_uconst, 32), !222)
  %block.capture.addr = getelementptr inbounds i8, ptr %.block_descriptor, i64 32, !dbg !223
  %strong = tail call ptr @llvm.objc.loadWeakRetained(ptr nonnull %block.capture.addr) #2, !dbg !224
  #dbg_value(ptr %strong, !218, !DIExpression(), !225)
  %tobool.not = icmp eq ptr %strong, null, !dbg !226
  br i1 %tobool.not, label %if.end, label %if.then, !dbg !228

if.then:
  tail call void @play(ptr noundef nonnull %strong), !dbg !229, !clang.arc.no_objc_arc_exceptions !7
  br label %if.end, !dbg !229

if.end:
  tail call void @llvm.objc.release(ptr %strong) #2, !dbg !230, !clang.imprecise_release !{}
  ret void, !dbg !230
}

define linkonce_odr hidden void @__copy_helper_block_e8_32w(ptr noundef %0, ptr noundef %1) unnamed_addr #0 !dbg !231 {
entry:
  #dbg_value(ptr %0, !234, !DIExpression(), !236)
  #dbg_value(ptr %1, !235, !DIExpression(), !236)
  %2 = getelementptr inbounds i8, ptr %1, i64 32, !dbg !236
  %3 = getelementptr inbounds i8, ptr %0, i64 32, !dbg !236
  tail call void @llvm.objc.copyWeak(ptr nonnull %3, ptr nonnull %2) #2, !dbg !236
  ret void, !dbg !236
}

declare void @llvm.objc.copyWeak(ptr, ptr) #2

define linkonce_odr hidden void @__destroy_helper_block_e8_32w(ptr noundef %0) unnamed_addr #0 !dbg !237 {
entry:
  #dbg_value(ptr %0, !239, !DIExpression(), !240)
  %1 = getelementptr inbounds i8, ptr %0, i64 32, !dbg !240
  tail call void @llvm.objc.destroyWeak(ptr nonnull %1) #2, !dbg !240
  ret void, !dbg !240
}

declare i32 @__objc_personality_v0(...)

define ptr @fresh_or(ptr noundef %fallback) local_unnamed_addr #0 personality ptr @__objc_personality_v0 !dbg !241 {
entry:
  %0 = tail call ptr @llvm.objc.retain(ptr %fallback) #2
  #dbg_value(ptr %fallback, !243, !DIExpression(), !247)
  %1 = load ptr, ptr @OBJC_CLASSLIST_REFERENCES_$_, align 8, !dbg !248
  %song = tail call ptr @objc_alloc_init(ptr %1), !dbg !248, !clang.arc.no_objc_arc_exceptions !7
  #dbg_value(ptr %song, !244, !DIExpression(), !247)
  invoke void @play(ptr noundef %song) to label %eh.cont unwind label %lpad, !dbg !249, !clang.arc.no_objc_arc_exceptions !7

eh.cont:
  %3 = tail call ptr @llvm.objc.retain(ptr %song) #2, !dbg !251
  br label %cleanup, !dbg !252

lpad:
  %4 = landingpad { ptr, i32 } cleanup catch ptr @OBJC_EHTYPE_id, !dbg !253
  %5 = extractvalue { ptr, i32 } %4, 1, !dbg !253
  %6 = tail call i32 @llvm.eh.typeid.for.p0(ptr nonnull @OBJC_EHTYPE_id) #2, !dbg !254
  %matches = icmp eq i32 %5, %6, !dbg !254
  br i1 %matches, label %catch, label %ehcleanup, !dbg !254

catch:
  %7 = extractvalue { ptr, i32 } %4, 0, !dbg !253
  %error = tail call ptr @objc_begin_catch(ptr %7) #2, !dbg !255
  #dbg_value(ptr %error, !245, !DIExpression(), !256)
  %8 = tail call ptr @llvm.objc.retain(ptr %error) #2
  %9 = tail call ptr @llvm.objc.retain(ptr %fallback) #2, !dbg !257
  tail call void @llvm.objc.release(ptr %error) #2, !clang.imprecise_release !{}
  tail call void @objc_end_catch() #2, !dbg !259
  br label %cleanup

cleanup:
  %retval.0 = phi ptr [ %song, %eh.cont ], [ %fallback, %catch ], !dbg !247
  tail call void @llvm.objc.release(ptr %song) #2, !dbg !260, !clang.imprecise_release !{}
  tail call void @llvm.objc.release(ptr %fallback) #2, !dbg !260, !clang.imprecise_release !{}
  %10 = tail call ptr @llvm.objc.autoreleaseReturnValue(ptr %retval.0) #2, !dbg !260
  ret ptr %retval.0, !dbg !260

ehcleanup:
  resume { ptr, i32 } %4, !dbg !260
}

declare ptr @objc_alloc_init(ptr) local_unnamed_addr

declare ptr @objc_begin_catch(ptr) local_unnamed_addr

declare void @objc_end_catch() local_unnamed_addr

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
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!48, !49, !50, !51, !52, !53, !54, !55, !56, !57, !58, !59}
!llvm.ident = !{!60}
!0 = distinct !DICompileUnit(language: DW_LANG_ObjC, file: !1, producer: "Debian clang version 19.1.7 (3~deb12u1)", isOptimized: true, runtimeVersion: 2, emissionKind: FullDebug, retainedTypes: !2, splitDebugInlining: false, nameTableKind: Apple, sysroot: "/")
!1 = !DIFile(filename: "playlist.m", directory: ".", checksumkind: CSK_MD5, checksum: "107b4738ff9a32059fd058a9a7fccfac")
!2 = !{!3}
!3 = !DICompositeType(tag: DW_TAG_structure_type, name: "Song", scope: !1, file: !1, line: 8, size: 192, flags: DIFlagObjcClassComplete, elements: !4, runtimeLang: DW_LANG_ObjC)
!4 = !{!5, !8, !10, !18, !20, !21, !22, !23, !30, !33, !36, !39, !42, !45}
!5 = !DIDerivedType(tag: DW_TAG_inheritance, scope: !3, baseType: !6, extraData: i32 0)
!6 = !DICompositeType(tag: DW_TAG_structure_type, name: "Object", scope: !1, file: !1, line: 3, elements: !7, runtimeLang: DW_LANG_ObjC)
!7 = !{}
!8 = !DIObjCProperty(name: "next", file: !1, line: 9, attributes: 1288, type: !9)
!9 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !3, size: 64)
!10 = !DIObjCProperty(name: "owner", file: !1, line: 10, attributes: 776, type: !11)
!11 = !DIDerivedType(tag: DW_TAG_typedef, name: "id", file: !1, baseType: !12)
!12 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !13, size: 64)
!13 = !DICompositeType(tag: DW_TAG_structure_type, name: "objc_object", file: !1, elements: !14)
!14 = !{!15}
!15 = !DIDerivedType(tag: DW_TAG_member, name: "isa", scope: !13, file: !1, baseType: !16, size: 64)
!16 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !17, size: 64)
!17 = !DICompositeType(tag: DW_TAG_structure_type, name: "objc_class", file: !1, flags: DIFlagFwdDecl)
!18 = !DIObjCProperty(name: "seconds", file: !1, line: 11, attributes: 2316, type: !19)
!19 = !DIBasicType(name: "double", size: 64, encoding: DW_ATE_float)
!20 = !DIDerivedType(tag: DW_TAG_member, name: "_next", scope: !1, file: !1, line: 9, baseType: !9, size: 64, flags: DIFlagPrivate, extraData: !8)
!21 = !DIDerivedType(tag: DW_TAG_member, name: "_owner", scope: !1, file: !1, line: 10, baseType: !11, size: 64, flags: DIFlagPrivate, extraData: !10)
!22 = !DIDerivedType(tag: DW_TAG_member, name: "_seconds", scope: !1, file: !1, line: 11, baseType: !19, size: 64, flags: DIFlagPrivate, extraData: !18)
!23 = !DISubprogram(name: "-[Song next]", scope: !3, file: !1, line: 9, type: !24, scopeLine: 9, flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagOptimized)
!24 = !DISubroutineType(types: !25)
!25 = !{!9, !26, !27}
!26 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !9, flags: DIFlagArtificial | DIFlagObjectPointer)
!27 = !DIDerivedType(tag: DW_TAG_typedef, name: "SEL", file: !1, baseType: !28, flags: DIFlagArtificial)
!28 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !29, size: 64)
!29 = !DICompositeType(tag: DW_TAG_structure_type, name: "objc_selector", file: !1, flags: DIFlagFwdDecl)
!30 = !DISubprogram(name: "-[Song setNext:]", scope: !3, file: !1, line: 9, type: !31, scopeLine: 9, flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagOptimized)
!31 = !DISubroutineType(types: !32)
!32 = !{null, !26, !27, !9}
!33 = !DISubprogram(name: "-[Song owner]", scope: !3, file: !1, line: 10, type: !34, scopeLine: 10, flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagOptimized)
!34 = !DISubroutineType(types: !35)
!35 = !{!11, !26, !27}
!36 = !DISubprogram(name: "-[Song setOwner:]", scope: !3, file: !1, line: 10, type: !37, scopeLine: 10, flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagOptimized)
!37 = !DISubroutineType(types: !38)
!38 = !{null, !26, !27, !11}
!39 = !DISubprogram(name: "-[Song seconds]", scope: !3, file: !1, line: 11, type: !40, scopeLine: 11, flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagOptimized)
!40 = !DISubroutineType(types: !41)
!41 = !{!19, !26, !27}
!42 = !DISubprogram(name: "-[Song setSeconds:]", scope: !3, file: !1, line: 11, type: !43, scopeLine: 11, flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagOptimized)
!43 = !DISubroutineType(types: !44)
!44 = !{null, !26, !27, !19}
!45 = !DISubprogram(name: "-[Song .cxx_destruct]", scope: !3, file: !1, line: 14, type: !46, scopeLine: 14, flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagOptimized)
!46 = !DISubroutineType(types: !47)
!47 = !{null, !26, !27}
!48 = !{i32 1, !"clang.arc.retainAutoreleasedReturnValueMarker", !"mov\09fp, fp\09\09// marker for objc_retainAutoreleaseReturnValue"}
!49 = !{i32 1, !"Objective-C Version", i32 2}
!50 = !{i32 1, !"Objective-C Image Info Version", i32 0}
!51 = !{i32 1, !"Objective-C Image Info Section", !"__DATA,__objc_imageinfo,regular,no_dead_strip"}
!52 = !{i32 1, !"Objective-C Garbage Collection", i8 0}
!53 = !{i32 1, !"Objective-C Class Properties", i32 64}
!54 = !{i32 7, !"Dwarf Version", i32 5}
!55 = !{i32 2, !"Debug Info Version", i32 3}
!56 = !{i32 1, !"wchar_size", i32 4}
!57 = !{i32 8, !"PIC Level", i32 2}
!58 = !{i32 7, !"uwtable", i32 1}
!59 = !{i32 7, !"frame-pointer", i32 1}
!60 = !{!"Debian clang version 19.1.7 (3~deb12u1)"}
!61 = distinct !DISubprogram(name: "-[Song next]", scope: !1, file: !1, line: 9, type: !24, scopeLine: 9, flags: DIFlagArtificial | DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, declaration: !23, retainedNodes: !62)
!62 = !{!63, !65}
!63 = !DILocalVariable(name: "self", arg: 1, scope: !61, type: !64, flags: DIFlagArtificial | DIFlagObjectPointer)
!64 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !9)
!65 = !DILocalVariable(name: "_cmd", arg: 2, scope: !61, type: !66, flags: DIFlagArtificial)
!66 = !DIDerivedType(tag: DW_TAG_typedef, name: "SEL", file: !1, baseType: !28)
!67 = !DILocation(line: 0, scope: !61)
!68 = !DILocation(line: 9, column: 25, scope: !61)
!69 = distinct !DISubprogram(name: "-[Song setNext:]", scope: !1, file: !1, line: 9, type: !31, scopeLine: 9, flags: DIFlagArtificial | DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, declaration: !30, retainedNodes: !70)
!70 = !{!71, !72, !73}
!71 = !DILocalVariable(name: "self", arg: 1, scope: !69, type: !64, flags: DIFlagArtificial | DIFlagObjectPointer)
!72 = !DILocalVariable(name: "_cmd", arg: 2, scope: !69, type: !66, flags: DIFlagArtificial)
!73 = !DILocalVariable(name: "next", arg: 3, scope: !69, type: !9)
!74 = !DILocation(line: 0, scope: !69)
!75 = !DILocation(line: 9, column: 25, scope: !69)
!76 = distinct !DISubprogram(name: "-[Song owner]", scope: !1, file: !1, line: 10, type: !34, scopeLine: 10, flags: DIFlagArtificial | DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, declaration: !33, retainedNodes: !77)
!77 = !{!78, !79}
!78 = !DILocalVariable(name: "self", arg: 1, scope: !76, type: !64, flags: DIFlagArtificial | DIFlagObjectPointer)
!79 = !DILocalVariable(name: "_cmd", arg: 2, scope: !76, type: !66, flags: DIFlagArtificial)
!80 = !DILocation(line: 0, scope: !76)
!81 = !DILocation(line: 10, column: 20, scope: !76)
!82 = distinct !DISubprogram(name: "-[Song setOwner:]", scope: !1, file: !1, line: 10, type: !37, scopeLine: 10, flags: DIFlagArtificial | DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, declaration: !36, retainedNodes: !83)
!83 = !{!84, !85, !86}
!84 = !DILocalVariable(name: "self", arg: 1, scope: !82, type: !64, flags: DIFlagArtificial | DIFlagObjectPointer)
!85 = !DILocalVariable(name: "_cmd", arg: 2, scope: !82, type: !66, flags: DIFlagArtificial)
!86 = !DILocalVariable(name: "owner", arg: 3, scope: !82, type: !11)
!87 = !DILocation(line: 0, scope: !82)
!88 = !DILocation(line: 10, column: 20, scope: !82)
!89 = distinct !DISubprogram(name: "-[Song seconds]", scope: !1, file: !1, line: 11, type: !40, scopeLine: 11, flags: DIFlagArtificial | DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, declaration: !39, retainedNodes: !90)
!90 = !{!91, !92}
!91 = !DILocalVariable(name: "self", arg: 1, scope: !89, type: !64, flags: DIFlagArtificial | DIFlagObjectPointer)
!92 = !DILocalVariable(name: "_cmd", arg: 2, scope: !89, type: !66, flags: DIFlagArtificial)
!93 = !DILocation(line: 0, scope: !89)
!94 = !DILocation(line: 11, column: 18, scope: !89)
!95 = distinct !DISubprogram(name: "-[Song setSeconds:]", scope: !1, file: !1, line: 11, type: !43, scopeLine: 11, flags: DIFlagArtificial | DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, declaration: !42, retainedNodes: !96)
!96 = !{!97, !98, !99}
!97 = !DILocalVariable(name: "self", arg: 1, scope: !95, type: !64, flags: DIFlagArtificial | DIFlagObjectPointer)
!98 = !DILocalVariable(name: "_cmd", arg: 2, scope: !95, type: !66, flags: DIFlagArtificial)
!99 = !DILocalVariable(name: "seconds", arg: 3, scope: !95, type: !19)
!100 = !DILocation(line: 0, scope: !95)
!101 = !DILocation(line: 11, column: 18, scope: !95)
!102 = distinct !DISubprogram(name: "-[Song .cxx_destruct]", scope: !1, file: !1, line: 14, type: !46, scopeLine: 14, flags: DIFlagArtificial | DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, declaration: !45, retainedNodes: !103)
!103 = !{!104, !105}
!104 = !DILocalVariable(name: "self", arg: 1, scope: !102, type: !64, flags: DIFlagArtificial | DIFlagObjectPointer)
!105 = !DILocalVariable(name: "_cmd", arg: 2, scope: !102, type: !66, flags: DIFlagArtificial)
!106 = !DILocation(line: 0, scope: !102)
!107 = !DILocation(line: 14, column: 17, scope: !102)
!108 = distinct !DISubprogram(name: "last", scope: !1, file: !1, line: 21, type: !109, scopeLine: 21, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !111)
!109 = !DISubroutineType(types: !110)
!110 = !{!9, !9}
!111 = !{!112}
!112 = !DILocalVariable(name: "song", arg: 1, scope: !108, file: !1, line: 21, type: !9)
!113 = !DILocation(line: 0, scope: !108)
!114 = !DILocation(line: 22, column: 15, scope: !108)
!115 = !DILocation(line: 22, column: 10, scope: !108)
!116 = !DILocation(line: 22, column: 3, scope: !108)
!117 = !DILocation(line: 22, column: 33, scope: !108)
!118 = !DILocation(line: 22, column: 26, scope: !108)
!119 = distinct !{!119, !116, !117, !120}
!120 = !{!"llvm.loop.mustprogress"}
!121 = !DILocation(line: 24, column: 1, scope: !108)
!122 = distinct !DISubprogram(name: "play_all", scope: !1, file: !1, line: 26, type: !123, scopeLine: 26, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !125)
!123 = !DISubroutineType(types: !124)
!124 = !{!19, !9}
!125 = !{!126, !127, !128, !130}
!126 = !DILocalVariable(name: "first", arg: 1, scope: !122, file: !1, line: 26, type: !9)
!127 = !DILocalVariable(name: "total", scope: !122, file: !1, line: 27, type: !19)
!128 = !DILocalVariable(name: "song", scope: !129, file: !1, line: 28, type: !9)
!129 = distinct !DILexicalBlock(scope: !122, file: !1, line: 28, column: 3)
!130 = !DILocalVariable(name: "owner", scope: !131, file: !1, line: 30, type: !11)
!131 = distinct !DILexicalBlock(scope: !132, file: !1, line: 29, column: 22)
!132 = distinct !DILexicalBlock(scope: !133, file: !1, line: 28, column: 52)
!133 = distinct !DILexicalBlock(scope: !129, file: !1, line: 28, column: 3)
!134 = !DILocation(line: 0, scope: !122)
!135 = !DILocation(line: 28, column: 14, scope: !129)
!136 = !DILocation(line: 0, scope: !129)
!137 = !DILocation(line: 28, column: 3, scope: !129)
!138 = !DILocation(line: 29, column: 22, scope: !132)
!139 = !DILocation(line: 30, column: 23, scope: !131)
!140 = !DILocation(line: 30, column: 10, scope: !131)
!141 = !DILocation(line: 0, scope: !131)
!142 = !DILocation(line: 31, column: 12, scope: !143)
!143 = distinct !DILexicalBlock(scope: !131, file: !1, line: 31, column: 11)
!144 = !DILocation(line: 31, column: 11, scope: !131)
!145 = !DILocation(line: 32, column: 11, scope: !146)
!146 = distinct !DILexicalBlock(scope: !131, file: !1, line: 32, column: 11)
!147 = !DILocation(line: 32, column: 11, scope: !131)
!148 = !DILocation(line: 33, column: 7, scope: !131)
!149 = !DILocation(line: 34, column: 21, scope: !131)
!150 = !DILocation(line: 34, column: 13, scope: !131)
!151 = !DILocation(line: 35, column: 5, scope: !131)
!152 = !DILocation(line: 28, column: 3, scope: !133)
!153 = !DILocation(line: 28, column: 46, scope: !133)
!154 = !DILocation(line: 28, column: 39, scope: !133)
!155 = distinct !{!155, !137, !156, !120}
!156 = !DILocation(line: 36, column: 3, scope: !129)
!157 = !DILocation(line: 38, column: 1, scope: !122)
!158 = !DISubprogram(name: "cancelled", scope: !1, file: !1, line: 19, type: !159, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!159 = !DISubroutineType(types: !160)
!160 = !{!161}
!161 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!162 = !DISubprogram(name: "play", scope: !1, file: !1, line: 17, type: !163, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!163 = !DISubroutineType(types: !164)
!164 = !{null, !9}
!165 = distinct !DISubprogram(name: "play_later", scope: !1, file: !1, line: 40, type: !163, scopeLine: 40, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !166)
!166 = !{!167, !168}
!167 = !DILocalVariable(name: "song", arg: 1, scope: !165, file: !1, line: 40, type: !9)
!168 = !DILocalVariable(name: "weak", scope: !165, file: !1, line: 41, type: !9)
!169 = !DILocation(line: 0, scope: !165)
!170 = !DILocation(line: 41, column: 3, scope: !165)
!171 = !DILocation(line: 41, column: 16, scope: !165)
!172 = !DILocation(line: 42, column: 9, scope: !165)
!173 = !DILocation(line: 42, column: 3, scope: !165)
!174 = !DILocation(line: 46, column: 1, scope: !165)
!175 = !DISubprogram(name: "later", scope: !1, file: !1, line: 18, type: !176, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!176 = !DISubroutineType(types: !177)
!177 = !{null, !178}
!178 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !179, size: 64)
!179 = !DICompositeType(tag: DW_TAG_structure_type, scope: !1, size: 256, flags: DIFlagAppleBlock, elements: !180)
!180 = !{!181, !183, !184, !185, !189}
!181 = !DIDerivedType(tag: DW_TAG_member, name: "__isa", scope: !1, file: !1, baseType: !182, size: 64)
!182 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64)
!183 = !DIDerivedType(tag: DW_TAG_member, name: "__flags", scope: !1, file: !1, baseType: !161, size: 32, offset: 64)
!184 = !DIDerivedType(tag: DW_TAG_member, name: "__reserved", scope: !1, file: !1, baseType: !161, size: 32, offset: 96)
!185 = !DIDerivedType(tag: DW_TAG_member, name: "__FuncPtr", scope: !1, file: !1, baseType: !186, size: 64, offset: 128)
!186 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !187, size: 64)
!187 = !DISubroutineType(types: !188)
!188 = !{null}
!189 = !DIDerivedType(tag: DW_TAG_member, name: "__descriptor", scope: !1, baseType: !190, size: 64, align: 64, offset: 192)
!190 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !191, size: 64)
!191 = !DICompositeType(tag: DW_TAG_structure_type, name: "__block_descriptor", scope: !1, size: 128, flags: DIFlagAppleBlock, elements: !192)
!192 = !{!193, !195}
!193 = !DIDerivedType(tag: DW_TAG_member, name: "reserved", scope: !1, file: !1, baseType: !194, size: 64)
!194 = !DIBasicType(name: "unsigned long", size: 64, encoding: DW_ATE_unsigned)
!195 = !DIDerivedType(tag: DW_TAG_member, name: "Size", scope: !1, file: !1, baseType: !194, size: 64, offset: 64)
!196 = distinct !DISubprogram(name: "__play_later_block_invoke", linkageName: "__play_later_block_invoke", scope: !1, file: !1, line: 42, type: !197, scopeLine: 42, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !199)
!197 = !DISubroutineType(types: !198)
!198 = !{null, !182}
!199 = !{!200, !218}
!200 = !DILocalVariable(name: ".block_descriptor", arg: 1, scope: !196, file: !1, line: 42, type: !201, flags: DIFlagArtificial)
!201 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !202, size: 64)
!202 = !DICompositeType(tag: DW_TAG_structure_type, name: "__block_literal_1", scope: !1, file: !1, line: 42, size: 320, elements: !203)
!203 = !{!204, !205, !206, !207, !208, !217}
!204 = !DIDerivedType(tag: DW_TAG_member, name: "__isa", scope: !1, file: !1, line: 42, baseType: !182, size: 64, flags: DIFlagPublic)
!205 = !DIDerivedType(tag: DW_TAG_member, name: "__flags", scope: !1, file: !1, line: 42, baseType: !161, size: 32, offset: 64, flags: DIFlagPublic)
!206 = !DIDerivedType(tag: DW_TAG_member, name: "__reserved", scope: !1, file: !1, line: 42, baseType: !161, size: 32, offset: 96, flags: DIFlagPublic)
!207 = !DIDerivedType(tag: DW_TAG_member, name: "__FuncPtr", scope: !1, file: !1, line: 42, baseType: !186, size: 64, offset: 128, flags: DIFlagPublic)
!208 = !DIDerivedType(tag: DW_TAG_member, name: "__descriptor", scope: !1, file: !1, line: 42, baseType: !209, size: 64, offset: 192, flags: DIFlagPublic)
!209 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !210, size: 64)
!210 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "__block_descriptor_withcopydispose", size: 256, elements: !211)
!211 = !{!212, !213, !214, !216}
!212 = !DIDerivedType(tag: DW_TAG_member, name: "reserved", scope: !210, file: !1, line: 42, baseType: !194, size: 64)
!213 = !DIDerivedType(tag: DW_TAG_member, name: "Size", scope: !210, file: !1, line: 42, baseType: !194, size: 64, offset: 64)
!214 = !DIDerivedType(tag: DW_TAG_member, name: "CopyFuncPtr", scope: !210, file: !1, line: 42, baseType: !215, size: 64, offset: 128)
!215 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !182, size: 64)
!216 = !DIDerivedType(tag: DW_TAG_member, name: "DestroyFuncPtr", scope: !210, file: !1, line: 42, baseType: !215, size: 64, offset: 192)
!217 = !DIDerivedType(tag: DW_TAG_member, name: "weak", scope: !1, file: !1, line: 42, baseType: !9, size: 64, offset: 256, flags: DIFlagPublic)
!218 = !DILocalVariable(name: "strong", scope: !219, file: !1, line: 43, type: !9)
!219 = distinct !DILexicalBlock(scope: !196, file: !1, line: 42, column: 10)
!220 = !DILocation(line: 0, scope: !196)
!221 = !DILocalVariable(name: "weak", scope: !196, file: !1, line: 41, type: !9)
!222 = !DILocation(line: 41, column: 16, scope: !196)
!223 = !DILocation(line: 43, column: 20, scope: !219)
!224 = !DILocation(line: 43, column: 11, scope: !219)
!225 = !DILocation(line: 0, scope: !219)
!226 = !DILocation(line: 44, column: 9, scope: !227)
!227 = distinct !DILexicalBlock(scope: !219, file: !1, line: 44, column: 9)
!228 = !DILocation(line: 44, column: 9, scope: !219)
!229 = !DILocation(line: 44, column: 17, scope: !227)
!230 = !DILocation(line: 45, column: 3, scope: !196)
!231 = distinct !DISubprogram(linkageName: "__copy_helper_block_e8_32w", scope: !1, file: !1, type: !232, flags: DIFlagArtificial | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !233)
!232 = !DISubroutineType(types: !7)
!233 = !{!234, !235}
!234 = !DILocalVariable(arg: 1, scope: !231, type: !182, flags: DIFlagArtificial)
!235 = !DILocalVariable(arg: 2, scope: !231, type: !182, flags: DIFlagArtificial)
!236 = !DILocation(line: 0, scope: !231)
!237 = distinct !DISubprogram(linkageName: "__destroy_helper_block_e8_32w", scope: !1, file: !1, type: !232, flags: DIFlagArtificial | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !238)
!238 = !{!239}
!239 = !DILocalVariable(arg: 1, scope: !237, type: !182, flags: DIFlagArtificial)
!240 = !DILocation(line: 0, scope: !237)
!241 = distinct !DISubprogram(name: "fresh_or", scope: !1, file: !1, line: 48, type: !109, scopeLine: 48, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !242)
!242 = !{!243, !244, !245}
!243 = !DILocalVariable(name: "fallback", arg: 1, scope: !241, file: !1, line: 48, type: !9)
!244 = !DILocalVariable(name: "song", scope: !241, file: !1, line: 49, type: !9)
!245 = !DILocalVariable(name: "error", scope: !246, file: !1, line: 52, type: !11)
!246 = distinct !DILexicalBlock(scope: !241, file: !1, line: 52, column: 23)
!247 = !DILocation(line: 0, scope: !241)
!248 = !DILocation(line: 49, column: 16, scope: !241)
!249 = !DILocation(line: 51, column: 5, scope: !250)
!250 = distinct !DILexicalBlock(scope: !241, file: !1, line: 50, column: 8)
!251 = !DILocation(line: 55, column: 10, scope: !241)
!252 = !DILocation(line: 55, column: 3, scope: !241)
!253 = !DILocation(line: 56, column: 1, scope: !250)
!254 = !DILocation(line: 52, column: 3, scope: !250)
!255 = !DILocation(line: 52, column: 23, scope: !241)
!256 = !DILocation(line: 0, scope: !246)
!257 = !DILocation(line: 53, column: 12, scope: !258)
!258 = distinct !DILexicalBlock(scope: !246, file: !1, line: 52, column: 23)
!259 = !DILocation(line: 54, column: 3, scope: !258)
!260 = !DILocation(line: 56, column: 1, scope: !241)
