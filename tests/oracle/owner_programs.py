"""Write LLVM IR that keeps its counts straight in ways that Clang never would.

A reference is taken under one name and given up under another, callees take and give them, and borrowed
pointers are used with no retain. So many runs are unsafe from the start, and `run_native.py` judges the rest.
It links against runtime.c.
"""

import random

RETAIN, RELEASE = "call ptr @llvm.objc.retain(ptr {})", "call void @llvm.objc.release(ptr {})"
HANDSHAKE = '[ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ]'
PRELUDE = f"""\
@g0 = external global ptr
@g1 = external global ptr
@unretained = global ptr null
declare ptr @make()
declare ptr @borrow()
declare ptr @child(ptr)
declare ptr @CFRetain(ptr)
declare void @adopt(ptr, ptr)
declare void @use(ptr)
declare void @sink(ptr)
declare void @clobber()
declare i32 @maybe()
declare ptr @llvm.objc.retain(ptr)
declare void @llvm.objc.release(ptr)
declare ptr @llvm.objc.autorelease(ptr)
declare ptr @llvm.objc.retainAutoreleasedReturnValue(ptr)
declare ptr @llvm.objc.autoreleasePoolPush()
declare void @llvm.objc.autoreleasePoolPop(ptr)
define ptr @same(ptr %x) {{ ret ptr %x }}
define ptr @get(ptr returned %x) {{ {RETAIN.format("%x")} call ptr @llvm.objc.autorelease(ptr %x) ret ptr %x }}
define void @hold(ptr %x) {{ {RETAIN.format("%x")} ret void }}
define void @let_go(ptr %x) {{ {RELEASE.format("%x")} ret void }}
define void @trade(ptr %x, ptr %y) {{ {RETAIN.format("%x")} {RELEASE.format("%y")} ret void }}
define void @use_late(ptr %x) {{ call void @clobber() call void @use(ptr %x) ret void }}
define void @use_slot(ptr %slot) {{ %x = load ptr, ptr %slot call void @use(ptr %x) ret void }}
"""
PLACES = ["%lent", "%private", "@unretained"]
STEPS = {"take": 9, "give_up": 3, "use": 8, "new": 4, "rename": 2, "store": 3, "nest": 3}


class Writer:
    """An object is the list of its names. A scope gives up every reference that it takes."""

    def __init__(self, rng):
        self.rng, self.count = rng, 0
        self.lines = ["%lent = alloca ptr", "%private = alloca ptr", *(f"store ptr null, ptr {p}" for p in PLACES)]

    def function(self, name):
        self.scope([["%a"], ["%b"]], 0)
        return f"define ptr @{name}(ptr %a, ptr %b) {{\n" + "\n".join(self.lines) + "\nret ptr null\n}\n"

    def fresh(self):
        self.count += 1
        return f"t{self.count}"

    def value(self, text):
        name = f"%{self.fresh()}"
        self.lines.append(f"{name} = {text}")
        return name

    def condition(self):
        return self.value(f"icmp ne i32 {self.value('call i32 @maybe()')}, 0")

    def scope(self, outer, depth):
        rng, objects, owned = self.rng, [list(names) for names in outer], []
        for step in rng.choices(list(STEPS), list(STEPS.values()), k=rng.randint(2, 12 - 4 * depth)):
            names = rng.choice(owned if owned and rng.random() < 0.6 else objects)
            x, y = rng.choice(names), rng.choice(rng.choice(objects))
            if step == "take":
                self.take(names, owned)
            elif step == "give_up" and owned:
                self.give_up(owned)
            elif step == "use":
                calls = [f"use(ptr {x})", "clobber()"] * 2 + [f"use_late(ptr {x})", f"adopt(ptr {x}, ptr {y})"]
                self.lines.append(f"call void @{rng.choice([*calls, 'use_slot(ptr %lent)'])}")
            elif step == "new":
                self.new(x, y, objects, owned)
            elif step == "rename":
                choice = f"select i1 {self.condition()}, ptr {x}, ptr {rng.choice(names)}"
                names.append(self.value(rng.choice([f"call ptr @same(ptr {x})", choice])))
            elif step == "store":
                self.lines.append(f"store ptr {x}, ptr {rng.choice(PLACES)}")
            elif step == "nest" and depth < 2:
                self.nest(objects, depth + 1)
        while owned:
            self.give_up(owned)

    def new(self, x, y, objects, owned):
        unowned = ["call ptr @borrow()", f"call ptr @child(ptr {x})"]
        is_owned = self.rng.random() < 0.4
        if is_owned:
            options = ["call ptr @make()", *(f"{call} {HANDSHAKE}" for call in unowned)]
        else:
            load = f"load ptr, ptr {self.rng.choice(['@g0', '@g1', *PLACES])}"
            options = [*unowned, load, load, f"select i1 {self.condition()}, ptr {x}, ptr {y}"]
        objects.append([self.value(self.rng.choice(options))])
        if is_owned:
            owned.append(objects[-1])

    def take(self, names, owned):
        x, chance = self.rng.choice(names), self.rng.random()
        if chance < 0.55:
            self.lines.append(RETAIN.format(x))
        elif chance < 0.8:
            names.append(
                self.value(self.rng.choice([f"call ptr @get(ptr {x}) {HANDSHAKE}", f"call ptr @CFRetain(ptr {x})"]))
            )
        elif chance < 0.9 and owned:
            self.lines.append(f"call void @trade(ptr {x}, ptr {self.rng.choice(owned.pop())})")
        else:
            self.lines.append(f"call void @hold(ptr {x})")
        owned.append(names)

    def give_up(self, owned):
        x, chance = self.rng.choice(owned.pop(self.rng.randrange(len(owned)))), self.rng.random()
        if chance < 0.2:
            self.lines.append(
                f"call {self.rng.choice(['void @let_go', 'void @sink', 'ptr @llvm.objc.autorelease'])}(ptr {x})"
            )
            return
        if chance < 0.27:
            old = self.value("load ptr, ptr @g0")
            self.lines.append(f"store ptr {x}, ptr @g0")
            x = old
        self.lines.append(RELEASE.format(x) + (", !clang.imprecise_release !{}" if self.rng.random() < 0.9 else ""))

    def nest(self, objects, depth):
        kind = self.rng.choice(["pool", "if", "while"])
        if kind == "pool":
            pool = self.value("call ptr @llvm.objc.autoreleasePoolPush()")
            self.scope(objects, depth)
            self.lines.append(f"call void @llvm.objc.autoreleasePoolPop(ptr {pool})")
            return
        test, body, end = self.fresh(), self.fresh(), self.fresh()
        self.lines += [f"br label %{test}", f"{test}:"]
        condition = self.condition()
        self.lines += [f"br i1 {condition}, label %{body}, label %{end}", f"{body}:"]
        self.scope(objects, depth)
        self.lines += [f"br label %{end if kind == 'if' else test}", f"{end}:"]


def module(seed, functions):
    names = [f"f{i}" for i in range(functions)]
    bodies = [Writer(random.Random(f"owners/{seed}/{name}")).function(name) for name in names]
    table = "".join(f"ptr @{name}, " for name in names)
    return f"{PRELUDE}{''.join(bodies)}@programs = constant [{functions + 1} x ptr] [{table}ptr null]\n"
