"""SIL's instructions, in our terms. The facts on ownership are those of Swift's own verifier.

An instruction that has no opcode of ours becomes `other`, or `other_br`. One that is in none of these tables is read
all the same, with the role `unknown` for its operands, which makes every analysis and pass keep away from them.
"""

from compilerlab.ir import opcodes as op
from compilerlab.ir.opcodes import Opcode


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _table(rows: dict[str, str]) -> dict[str, str]:
    return {word: value for value, words in rows.items() for word in _words(words)}


# These are written from their opcodes and operands, so a pass can make and change them.
PLAIN: dict[str, Opcode] = {
    "apply": op.CALL,
    "try_apply": op.INVOKE,
    "partial_apply": op.PARTIAL_APPLY,
    "copy_value": op.COPY_VALUE,
    "destroy_value": op.DESTROY_VALUE,
    "move_value": op.MOVE_VALUE,
    "begin_borrow": op.BEGIN_BORROW,
    "end_borrow": op.END_BORROW,
    "dealloc_stack": op.DEALLOC_STACK,
    "destroy_addr": op.DESTROY_ADDR,
    "fix_lifetime": op.KEEP_ALIVE,
    "br": op.BR,
    "cond_br": op.COND_BR,
    "return": op.RET,
    "throw": op.THROW,
    "unreachable": op.UNREACHABLE,
}
# These are written from their templates.
OPCODES: dict[str, Opcode] = PLAIN | {
    "thin_to_thick_function": op.PARTIAL_APPLY,
    "strong_retain": op.RETAIN,
    "strong_release": op.RELEASE,
    "retain_value": op.COPY_VALUE,
    "release_value": op.DESTROY_VALUE,
    "alloc_stack": op.ALLOC_STACK,
    "alloc_ref": op.ALLOC_OBJECT,
    "alloc_box": op.ALLOC_BOX,
    "dealloc_ref": op.DEALLOC,
    "dealloc_box": op.DEALLOC,
    "project_box": op.CONTENTS,
    "ref_element_addr": op.FIELD,
    "load": op.LOAD,
    "load_borrow": op.LOAD,
    "load_weak": op.LOAD_WEAK_RETAINED,
    "store": op.STORE,
    "assign": op.ASSIGN,
    "copy_addr": op.COPY_ADDR,
    "mark_uninitialized": op.MARK_UNINIT,
    "mark_function_escape": op.MARK_ESCAPE,
    "tuple": op.TUPLE,
    "struct": op.STRUCT,
    "enum": op.ENUM,
    "tuple_extract": op.EXTRACT,
    "struct_extract": op.EXTRACT,
    "unchecked_enum_data": op.EXTRACT,
    "destructure_tuple": op.DESTRUCTURE,
    "destructure_struct": op.DESTRUCTURE,
    "tuple_element_addr": op.PART_ADDR,
    "struct_element_addr": op.PART_ADDR,
    "inject_enum_addr": op.INJECT,
    "cond_fail": op.TRAP_IF,
    "debug_value": op.DEBUG,
    "switch_enum": op.SWITCH_ENUM,
    "switch_enum_addr": op.SWITCH_ENUM,
}
_TERMINATORS = """switch_value checked_cast_br checked_cast_addr_br dynamic_method_br await_async_continuation yield
    unwind throw_addr"""
OPCODES |= dict.fromkeys(_words(_TERMINATORS), op.OTHER_BR)
CALLS = ("apply", "try_apply", "begin_apply", "partial_apply")

# The role of each operand, where our opcode does not give it. The last word serves for any further operands.
ROLES = _table(
    {
        "use": """existential_metatype value_metatype witness_method class_method super_method objc_method
            objc_super_method classify_bridge_object select_enum ref_to_raw_pointer unchecked_trivial_bit_cast
            unchecked_bitwise_cast bridge_object_to_word value_to_bridge_object ref_to_unmanaged ref_to_unowned
            unowned_to_ref hop_to_executor extract_executor is_escaping_closure store_weak store_unowned
            unmanaged_retain_value unmanaged_release_value unmanaged_autorelease_value ignored_use extend_lifetime
            merge_isolation_region project_existential_box dynamic_method_br explicit_copy_value copy_block
            strong_copy_unowned_value strong_copy_unmanaged_value strong_copy_weak_value unowned_copy_value
            weak_copy_value convert_escape_to_noescape unchecked_ownership_conversion mark_dependence_addr
            builtin.willThrow builtin.initializeDefaultActor builtin.destroyDefaultActor
            builtin.buildDefaultActorExecutorRef builtin.startAsyncLetWithLocalBuffer""",
        "consume": """dealloc_existential_box end_lifetime autorelease_value deinit_existential_value keypath thunk
            destroy_not_escaped_closure end_cow_mutation begin_cow_mutation end_init_let_ref init_existential_value""",
        "consume use": "dealloc_partial_ref assign_by_wrapper",
        "consume ignore": "begin_dealloc_ref",
        "use consume": "tuple_addr_constructor copy_block_without_escaping",
        "use consume use": "assign_or_init",
        "forward": """upcast unchecked_ref_cast unchecked_value_cast unconditional_checked_cast checked_cast_br
            convert_function open_existential_ref init_existential_ref ref_to_bridge_object bridge_object_to_ref
            unchecked_enum_data switch_enum mark_uninitialized drop_deinit mark_unresolved_non_copyable_value
            mark_unresolved_reference_binding moveonlywrapper_to_copyable copyable_to_moveonlywrapper
            moveonlywrapper_to_copyable_box""",
        "forward use": "mark_dependence borrowed",
        "project": """ref_tail_addr open_existential_box open_existential_value open_existential_box_value
            tuple_pack_extract function_extract_isolation""",
        "inside use": """begin_access index_addr tail_addr init_existential_addr open_existential_addr
            init_enum_data_addr unchecked_take_enum_data_addr unchecked_addr_cast project_block_storage
            moveonlywrapper_to_copyable_addr copyable_to_moveonlywrapper_addr vector_base_addr""",
        "borrow use": "store_borrow",
        "end": "end_apply abort_apply",
        "ignore": "dealloc_stack_ref",
    }
)
# What the result is, where neither our opcode nor a forwarded operand says.
RESULTS = _table(
    {
        "owned": """explicit_copy_value copy_block copy_block_without_escaping strong_copy_unowned_value
            strong_copy_unmanaged_value strong_copy_weak_value unowned_copy_value weak_copy_value load_unowned
            convert_escape_to_noescape alloc_existential_box alloc_ref_dynamic objc_metatype_to_object keypath
            objc_existential_metatype_to_object end_cow_mutation end_init_let_ref begin_dealloc_ref thunk
            init_existential_value""",
        "unowned": "ref_to_unowned unowned_to_ref unmanaged_to_ref raw_pointer_to_ref objc_protocol",
        "trivial": "thin_to_thick_function",
    }
)
# Their results are of the operand's kind, unless they are of a trivial type.
PARTS = _words("""struct_extract tuple_extract unchecked_enum_data destructure_tuple destructure_struct
    tuple_pack_extract move_value moveonlywrapper_to_copyable unconditional_checked_cast""")
# What only an operand that is not trivial can be given to.
NEED_COUNTED = _words("""copy_value explicit_copy_value destroy_value begin_borrow end_borrow ref_element_addr
    ref_tail_addr project_box upcast unchecked_ref_cast open_existential_ref init_existential_ref""")
# How to find the type of the result, where no use of it gives one.
RESULT_TYPES = _table(
    {
        "same": """copy_value explicit_copy_value move_value begin_borrow begin_access mark_dependence borrowed
            mark_uninitialized mark_unresolved_non_copyable_value drop_deinit index_addr end_cow_mutation
            end_init_let_ref begin_dealloc_ref unchecked_ownership_conversion""",
        "pointee": "load load_borrow",
        "first": "struct enum alloc_ref alloc_box alloc_existential_box keypath",
        "slot": "alloc_stack",
        "address": """struct_element_addr tuple_element_addr ref_element_addr ref_tail_addr tail_addr project_box
            project_existential_box init_existential_addr init_enum_data_addr unchecked_take_enum_data_addr
            store_borrow global_addr pack_element_get tuple_pack_element_addr project_block_storage
            moveonlywrapper_to_copyable_addr copyable_to_moveonlywrapper_addr vector_base_addr""",
    }
)
