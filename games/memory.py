"""Typed views of raw memory, so that kernels can pass states around as plain addresses.

A `Struct` subclass describes a layout. A kernel reads one with `at(Layout, address)`. Nothing here
allocates or counts references, and nothing checks bounds unless `NUMBA_BOUNDSCHECK=1` is set.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self, cast, get_args, get_type_hints

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, typeof_impl
from numba.np.arrayobj import populate_array
from numpy.typing import NDArray

type Address = int
type Array = NDArray[Any]

Bool = Annotated[bool, np.bool_]
Int8 = Annotated[int, np.int8]
Int16 = Annotated[int, np.int16]
Int32 = Annotated[int, np.int32]
Int64 = Annotated[int, np.int64]
UInt64 = Annotated[int, np.uint64]
Float32 = Annotated[float, np.float32]
Float64 = Annotated[float, np.float64]

f32 = cast(Callable[[float], float], np.float32)
u64 = cast(Callable[[int], int], np.uint64)
i64 = cast(Callable[[int], int], np.int64)


def padded(size: int) -> int:
    """`size` bytes, rounded up so that a struct can follow."""
    return -(-size // 8) * 8


class Table[T]:
    """A field that points at an array kept elsewhere. Kernels read it with `rows`."""

    address: int
    length: int


class _StructType(type):
    """Lets Numba recognise a `Struct` class that a kernel names."""


@typeof_impl.register(_StructType)
def _type_of_struct(struct: Any, context: Any) -> Any:
    return types.DType(numba.from_dtype(struct.dtype))


class Struct(metaclass=_StructType):
    """A memory layout. Fields are annotated with the types above, a `Struct` or a `Table`."""

    dtype: ClassVar[np.dtype[Any]]
    size: ClassVar[int]

    def __init_subclass__(cls) -> None:
        hints = get_type_hints(cls, include_extras=True)
        fields = [(name, _dtype(hints[name])) for name in hints if name not in ("dtype", "size")]
        cls.dtype = np.dtype(fields, align=True)
        cls.size = cls.dtype.itemsize

    @classmethod
    def view(cls, buffer: Array, offset: int = 0) -> Self:
        """Read and write the struct that starts `offset` bytes into `buffer`, from Python."""
        return np.frombuffer(buffer, np.dtype((np.record, cls.dtype)), 1, offset)[0]


def _dtype(hint: Any) -> np.dtype[Any]:
    if getattr(hint, "__origin__", None) is Table:
        # The empty `row` field carries the rows' type into kernels.
        row = _dtype(get_args(hint)[0])
        return np.dtype([("address", np.int64), ("length", np.int64), ("row", row, 0)], align=True)
    return hint.dtype if isinstance(hint, _StructType) else np.dtype(hint.__metadata__[0])  # pyright: ignore[reportAttributeAccessIssue]


class Pinned:
    """One struct, filled in from Python and kept alive with the arrays of its tables."""

    def __init__(self, layout: type[Struct], /, **fields: Any) -> None:
        self._record = np.zeros(1, layout.dtype)
        self._tables: list[Array] = []
        for name, value in fields.items():
            field = self._record[name]
            if "row" in (field.dtype.names or ()):
                table = np.ascontiguousarray(value, field.dtype["row"].base)
                self._tables.append(table)
                field["address"], field["length"] = table.ctypes.data, table.size
            else:
                field[0] = value
        self.address: Address = self._record.ctypes.data
        self.fields: Any = self._record[0]  # Read and write them by name, as `fields["name"]`.


def _array(context: Any, builder: Any, array_type: Any, address: Any, length: Any) -> Any:
    array = context.make_array(array_type)(context, builder)
    item = context.get_data_type(array_type.dtype)
    size = context.get_constant(types.intp, context.get_abi_sizeof(item))
    data = builder.inttoptr(address, array.data.type)
    populate_array(array, data, [length], [size], size, meminfo=None)
    return array._getvalue()


if TYPE_CHECKING:

    class Rows[T]:
        """What kernels may do with an array of `T`."""

        def __len__(self) -> int: ...
        def __getitem__(self, index: int) -> T: ...
        def __setitem__(self, index: int, value: T) -> None: ...

    def at[T](layout: type[T], address: Address) -> T:
        """The struct at `address`."""
        ...

    def array_at(layout: Any, address: Address, length: int) -> Any:
        """The `length` structs, or numbers of a NumPy type, that start at `address`."""
        ...

    def rows[T](table: Table[T]) -> Rows[T]:
        """The array that `table` points at."""
        ...

    def address(value: Any) -> Address:
        """Where a struct or a contiguous array starts."""
        ...

    def copy_bytes(target: Address, source: Address, size: int) -> None:
        """Copy `size` bytes. The two ranges may overlap."""

    def clear_bytes(target: Address, size: int) -> None:
        """Set `size` bytes to zero."""

else:

    @intrinsic
    def at(typing: Any, layout: Any, address: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.inttoptr(args[1], context.get_value_type(signature.return_type))

        return layout.dtype(layout, types.int64), lower

    @intrinsic
    def array_at(typing: Any, layout: Any, address: Any, length: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return _array(context, builder, signature.return_type, args[1], args[2])

        return types.Array(layout.dtype, 1, "C")(layout, types.int64, types.int64), lower

    @intrinsic
    def rows(typing: Any, table: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            pair = builder.bitcast(args[0], ir.IntType(64).as_pointer())
            start, length = (builder.load(cgutils.gep(builder, pair, i)) for i in (0, 1))
            return _array(context, builder, signature.return_type, start, length)

        return types.Array(table.typeof("row").dtype, 1, "C")(table), lower

    @intrinsic
    def address(typing: Any, value: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            is_array = isinstance(value, types.Array)
            start = (
                context.make_array(value)(context, builder, args[0]).data if is_array else args[0]
            )
            return builder.ptrtoint(start, ir.IntType(64))

        return types.int64(value), lower

    @intrinsic
    def copy_bytes(typing: Any, target: Any, source: Any, size: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, args: Any) -> None:
            to, start = (builder.inttoptr(arg, cgutils.voidptr_t) for arg in args[:2])
            cgutils.raw_memmove(builder, to, start, args[2], 1)

        return types.void(types.int64, types.int64, types.int64), lower

    @intrinsic
    def clear_bytes(typing: Any, target: Any, size: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, args: Any) -> None:
            cgutils.memset(builder, builder.inttoptr(args[0], cgutils.voidptr_t), args[1], 0)

        return types.void(types.int64, types.int64), lower


def caller(signature: Any) -> Callable[[Address, tuple[Any, ...]], Any]:
    """Make `call(address, arguments)`, with which a kernel calls a C function of `signature`."""

    def call(typing: Any, function: Any, arguments: Any) -> Any:
        def lower(context: Any, builder: Any, _: Any, args: Any) -> Any:
            kind = ir.FunctionType(
                context.get_value_type(signature.return_type),
                [context.get_value_type(argument) for argument in signature.args],
            )
            pointer = builder.inttoptr(args[0], kind.as_pointer())
            return builder.call(pointer, cgutils.unpack_tuple(builder, args[1]))

        return signature.return_type(types.int64, types.Tuple(signature.args)), lower

    return cast(Any, intrinsic(call))
