"""Write random LLVM IR that strains alias analysis, provenance, attached calls and funclets.

The functions are valid but mean nothing, and most are not memory-safe.

    pointer_programs.py --seed 1 --functions 500 > pointers.ll
"""

import argparse
import random

PRELUDE = """\
@g = global ptr null
@small = global i8 0
@fixed = constant ptr @g
@inert = global i64 0 "objc_arc_inert"
@class = external global ptr, section "__DATA,__objc_classrefs"
@same = alias ptr, ptr @g
declare ptr @make()
declare noalias ptr @fresh()
declare ptr @pure(ptr) nounwind willreturn memory(none)
declare ptr @echo(ptr returned)
declare void @use(ptr)
declare void @peek(ptr) readonly nounwind
declare void @poke(ptr nocapture) argmemonly
declare void @log() inaccessiblememonly
declare void @clobber()
declare i1 @maybe() memory(read)
declare i32 @__gxx_personality_v0(...)
declare i32 @__CxxFrameHandler3(...)
!0 = !{}
!1 = !{i32 1}
!2 = !{i64 32}
"""
CONSTANTS = [
    *("null", "null", "undef", "@g", "@small", "@fixed", "@inert", "@class", "@same"),
    *("getelementptr (i8, ptr @g, i64 4)", "inttoptr (i64 8 to ptr)"),
]
PARAMETER_ATTRIBUTES = ["", "", "", "", "noalias", "byval(i64)", "dereferenceable(16)"]
HANDSHAKES = ["retainAutoreleasedReturnValue"] * 2 + ["unsafeClaimAutoreleasedReturnValue"]

# In a template, `=` starts one with a pointer result, X is a favoured pointer, and P is any pointer.
COUNTING = [
    *["= call ptr @llvm.objc.retain(ptr X)"] * 9,
    *["call void @llvm.objc.release(ptr X)"] * 3,
    *["call void @llvm.objc.release(ptr X), !clang.imprecise_release !0"] * 5,
    "tail call void @llvm.objc.release(ptr X), !clang.imprecise_release !1",
]
OTHERS = [
    *["call void @use(ptr P)", "call void @peek(ptr P)", "call void @poke(ptr P)", "= load ptr, ptr P"] * 3,
    *["call void @clobber()", "store ptr P, ptr P", "= getelementptr i8, ptr P, i64 8", "= call ptr @make()"] * 2,
    "= getelementptr i8, ptr X, i64 0",
    "= bitcast ptr X to ptr",
    "= load volatile ptr, ptr P",
    "= load ptr, ptr P, !dereferenceable !2",
    "= select i1 %c, ptr P, ptr P",
    "= select i1 %d, ptr P, ptr P",
    "= freeze ptr P",
    "= inttoptr i64 %n to ptr",
    "= call ptr @fresh()",
    "= tail call ptr @pure(ptr P)",
    "= call ptr @echo(ptr X)",
    "= call ptr @llvm.launder.invariant.group.p0(ptr P)",
    "= atomicrmw xchg ptr P, ptr P seq_cst",
    "icmp eq ptr P, P",
    "icmp eq ptr P, null",
    "ptrtoint ptr P to i64",
    "call void @log()",
    "call void @use(ptr P) memory(read)",
    'call void @peek(ptr P) [ "tag"(ptr P) ]',
    "call void @llvm.memcpy.p0.p0.i64(ptr P, ptr P, i64 8, i1 false)",
    "call void @llvm.memset.inline.p0.i64(ptr P, i8 0, i64 8, i1 false)",
    "call void @llvm.lifetime.start.p0(i64 8, ptr P)",
    "call void @llvm.assume(i1 %c)",
    "call i32 @llvm.objc.sync.enter(ptr P)",
    "call void (...) @llvm.objc.clang.arc.use(ptr P)",
    "call void @llvm.objc.autoreleasePoolPop(ptr null)",
    "call void @llvm.objc.storeStrong(ptr P, ptr P)",
    "= call ptr @llvm.objc.autorelease(ptr P)",
    "= notail call ptr @llvm.objc.autoreleaseReturnValue(ptr X)",
    "= call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr X)",
    "= call ptr @llvm.objc.unsafeClaimAutoreleasedReturnValue(ptr X)",
    "= call ptr @llvm.objc.retainAutorelease(ptr X)",
    "= call ptr @llvm.objc.retainBlock(ptr P)",
    "= call ptr @llvm.objc.unretainedObject(ptr X)",
]
WEAK = [
    *["= call ptr @llvm.objc.loadWeakRetained(ptr P)", "= call ptr @llvm.objc.storeWeak(ptr P, ptr %a)"] * 5,
    *["= call ptr @llvm.objc.loadWeakRetained(ptr X)", "= call ptr @llvm.objc.initWeak(ptr X, ptr %b)"] * 5,
    "= call ptr @llvm.objc.loadWeak(ptr P)",
]


class FunctionWriter:
    def __init__(self, rng):
        self.rng = rng
        self.lines = []
        self.count = 0
        self.has_funclets = rng.random() < 0.3
        self.menu = rng.choice([COUNTING, COUNTING, WEAK]) + rng.sample(OTHERS, rng.choice([4, 10, 25]))

    def fresh(self):
        self.count += 1
        return f"%v{self.count}"

    def pointer(self, values):
        return self.rng.choice(CONSTANTS if self.rng.random() < 0.12 else values)

    def fill(self, template, values, favourite):
        words = template.replace(",", " ,").replace(")", " )").split(" ")
        return " ".join(favourite if w == "X" else self.pointer(values) if w == "P" else w for w in words)

    def statements(self, values, favourite, bundle=""):
        """Returns the favoured pointer, which sometimes moves on to a new value."""
        for _ in range(self.rng.randint(0, 7)):
            template = self.rng.choice(self.menu)
            if self.rng.random() < 0.04 and not bundle:
                template = f"= {self.rng.choice(['', 'tail'])} call ptr @make() {self.attached()}"
            if bundle and any(word in template for word in ("Weak", "autorelease", "Claim")):
                continue  # LLVM would replace it by a call with no funclet bundle, and fail its own verifier.
            text = self.fill(template, values, favourite)
            if bundle and "call " in text and "[" not in text and "assume" not in text:
                call, comma, metadata = text.partition(", !")
                text = f"{call} [ {bundle} ]{comma}{metadata}"
            name = self.fresh()
            self.lines.append(f"  {name} {text}" if text[0] == "=" else f"  {text}")
            if text[0] == "=":
                values.append(name)
                favourite = name if self.rng.random() < 0.08 else favourite
        return favourite

    def attached(self):
        return f'[ "clang.arc.attachedcall"(ptr @llvm.objc.{self.rng.choice(HANDSHAKES)}) ]'

    def function(self, name):
        rng, size = self.rng, self.rng.randint(1, 6)
        targets = [[block + 1] for block in range(size - 1)] + [[]]
        for block in range(size - 1):
            if rng.random() < 0.6:
                targets[block].append(rng.randint(1, size - 1))
        sources = [[s for s in range(size) for t in targets[s] if t == block] for block in range(size)]
        values, favourites, phis = {}, {}, []
        for block in range(size):
            self.lines.append(f"b{block}:")
            if block:
                # A later block may jump back here, so an edge that skips this block is a way in too.
                earlier = [values[s] for s in sources[block] if s < block]
                defined = [value for value in earlier[0] if all(value in other for other in earlier)]
                skipped = [s for s in range(block) for t in targets[s] if t > block]
                here = [value for value in defined if all(value in values[s] for s in skipped)]
                for _ in range(rng.choice([0, 0, 1, 2])):
                    here.append(self.fresh())
                    phis.append((len(self.lines), here[-1], block))
                    self.lines.append("")
                keeps = favourites[block - 1] in here and rng.random() < 0.8
                favourite = favourites[block - 1] if keeps else here[-1]
            else:
                self.lines += ["  %s = alloca ptr", "  %t = alloca [4 x ptr]"]
                here = ["%a", "%b", "%s", "%t"]
                favourite = self.pointer(["%a", "%a", "%a", "%s"])
            favourites[block] = self.statements(here, favourite)
            values[block] = here
            self.terminator(block, targets[block], here, favourites[block])
        for line, phi, block in phis:
            # A phi of a phi is drawn only from earlier blocks: LLVM loops for ever on some cycles of them.
            later = {name for _, name, other in phis if other >= block}
            inputs = {s: self.pointer([v for v in values[s] if v not in later] + ["null"]) for s in sources[block]}
            self.lines[line] = f"  {phi} = phi ptr " + ", ".join(f"[ {inputs[s]}, %b{s} ]" for s in sources[block])
        a, b = rng.choices(PARAMETER_ATTRIBUTES, k=2)
        personality = "__CxxFrameHandler3" if self.has_funclets else "__gxx_personality_v0"
        header = f"define ptr @{name}(ptr {a} %a, ptr {b} %b, i1 %c, i1 %d, i64 %n) personality ptr @{personality} {{"
        return "\n".join([header, *self.lines, "}\n"])

    def terminator(self, block, targets, values, favourite):
        rng = self.rng
        if not targets:
            if rng.random() < 0.3:
                retain, autorelease = rng.choice(["retain", HANDSHAKES[0]]), rng.choice(["", "ReturnValue"])
                self.lines.append(f"  call ptr @llvm.objc.{retain}(ptr {values[-1]})" * (rng.random() < 0.7))
                self.lines.append(f"  call ptr @llvm.objc.autorelease{autorelease}(ptr {values[-1]})")
            self.lines.append(f"  ret ptr {values[-1]}")
        elif len(targets) == 2:
            self.lines.append(f"  br i1 %c, label %b{targets[0]}, label %b{targets[1]}")
        elif rng.random() < 0.6:
            self.lines.append(f"  br label %b{targets[0]}")
        else:
            # LLVM crashes if it puts a call on an edge that it has split in a function with funclets.
            calls = ["void @use(ptr P)"] + [f"ptr @pure(ptr X) {self.attached()}"] * (not self.has_funclets)
            call = self.fill(rng.choice(calls), values, favourite)
            name = "" if call.startswith("void") else f"{self.fresh()} = "
            self.lines += [f"  {name}invoke {call} to label %b{targets[0]} unwind label %pad{block}", f"pad{block}:"]
            if self.has_funclets:
                self.lines.append(f"  %p{block} = cleanuppad within none []")
                self.statements(list(values), favourite, f'"funclet"(token %p{block})')
                self.lines.append(f"  cleanupret from %p{block} unwind to caller")
            else:
                self.lines.append(f"  %p{block} = landingpad {{ ptr, i32 }} cleanup")
                self.statements(list(values), favourite)
                self.lines.append(f"  resume {{ ptr, i32 }} %p{block}")


def module(seed, functions):
    bodies = (FunctionWriter(random.Random(f"{seed}/{n}")).function(f"f{n}") for n in range(functions))
    handshakes = "".join(f"declare ptr @llvm.objc.{name}(ptr)\n" for name in dict.fromkeys(HANDSHAKES))
    return PRELUDE + handshakes + "".join(bodies)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--functions", type=int, default=500)
    args = parser.parse_args()
    print(module(args.seed, args.functions), end="")
