"""Teaches numba what a `Struct` is. The only file that speaks LLVM."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.callconv import CPUCallConv
from numba.core.imputils import lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, intrinsic, models, register_model, typeof_impl

from app.engine.kernels.structs import Field, Ints, S, Struct, StructClass, fields_of

WORD = ir.IntType(64)
POINTER = WORD.as_pointer()


class StructType(types.Type):  # type: ignore[misc]
    def __init__(self, struct: type[Struct]) -> None:
        self.struct = struct
        super().__init__(f"{struct.__module__}.{struct.__qualname__}")


def numba_type(hint: Any) -> Any:
    if isinstance(hint, type) and issubclass(hint, Struct):
        return StructType(hint)
    return types.float64 if hint is float else types.int64


def _field_type(field: Field) -> Any:
    if field.form in ("array", "shared"):
        return types.Array(from_dtype(np.dtype(field.type)), 1, "C")
    return numba_type(field.type)


class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = StructType

    def generic_resolve(self, owner: StructType, name: str) -> Any:
        field = fields_of(owner.struct).get(name)
        return field and _field_type(field)


def _slot(builder: Any, block: Any, word: int, kind: Any = WORD) -> Any:
    return builder.bitcast(builder.gep(block, [WORD(word)]), kind.as_pointer())


def _array(context: Any, builder: Any, kind: Any, data: Any, length: Any) -> Any:
    array = context.make_array(kind)(context, builder)
    size = WORD(kind.dtype.bitwidth // 8)
    data = builder.bitcast(data, array.data.type)
    context.populate_array(
        array, data=data, shape=[length], strides=[size], itemsize=size, meminfo=None
    )
    return array._getvalue()


def _read(context: Any, builder: Any, owner: StructType, block: Any, name: str) -> Any:
    field = fields_of(owner.struct)[name]
    kind = _field_type(field)
    if field.form == "number":
        return builder.load(_slot(builder, block, field.word, context.get_value_type(kind)))
    where = builder.load(_slot(builder, block, field.word))
    if field.form == "shared":
        data = builder.inttoptr(where, POINTER)
    else:
        data = builder.gep(block, [where])
    if field.form == "struct":
        return data
    return _array(context, builder, kind, data, builder.load(_slot(builder, block, field.word + 1)))


def _write(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    field = fields_of(signature.args[0].struct)[name]
    if field.form != "number":
        raise TypeError(f"a kernel can change what {name} holds, but cannot replace it")
    value = context.cast(builder, arguments[1], signature.args[1], _field_type(field))
    builder.store(value, _slot(builder, arguments[0], field.word, value.type))


register_model(StructType)(lambda manager, kind: models.PrimitiveModel(manager, kind, POINTER))
typeof_impl.register(StructClass)(lambda struct, _: types.TypeRef(StructType(struct)))
infer_getattr(_Fields)
lower_getattr_generic(StructType)(_read)
lower_setattr_generic(StructType)(_write)


def _struct_at(_: Any, words: Any, start: Any, struct: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        array = context.make_array(words)(context, builder, arguments[0])
        if context.enable_boundscheck:
            cgutils.do_boundscheck(context, builder, arguments[1], array.nitems)
        return builder.gep(array.data, [arguments[1]])

    return struct.instance_type(words, types.int64, struct), emit


def _call_step(_: Any, state: Any, seat: Any, learn: Any, mine: Any, theirs: Any) -> Any:
    def emit(_context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        step = ir.FunctionType(WORD, [POINTER, POINTER, WORD, WORD, WORD]).as_pointer()
        return builder.call(builder.inttoptr(builder.load(arguments[0]), step), arguments)

    return types.int64(state, seat, types.int64, types.int64, types.int64), emit


def _counted_at(_: Any, address: Any) -> Any:
    kind = types.int64[::1]

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        count = builder.inttoptr(arguments[0], POINTER)
        return _array(context, builder, kind, builder.gep(count, [WORD(1)]), builder.load(count))

    return kind(types.int64), emit


# In a kernel: the struct whose block begins at `words[start]`.
struct_at: Callable[[Ints, int, type[S]], S] = intrinsic(_struct_at)
# In a kernel: call the step whose address is the first word of a state.
call: Callable[[Struct, Struct, bool, int, int], int] = intrinsic(_call_step)
# In a kernel: the words that follow a count in memory.
counted_at: Callable[[int], Ints] = intrinsic(_counted_at)


# numba forbids inlining a cfunc into its C wrapper, which doubles the cost of calling a step.
inlines_into_wrapper = ContextVar("inlines_into_wrapper", default=False)


def _call_function(convention: Any, builder: Any, *arguments: Any, **options: Any) -> Any:
    if inlines_into_wrapper.get() and builder.function.name.startswith("cfunc."):
        options["attrs"] = None
    return _numbas_call_function(convention, builder, *arguments, **options)


_numbas_call_function, CPUCallConv.call_function = CPUCallConv.call_function, _call_function
