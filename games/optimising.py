"""What Numba is spared when it compiles a kernel.

Left alone, it optimises each helper together with all that the helper calls, and makes machine
code for it that never runs, since every kernel gets its own copy. Here only whole kernels get both.
"""

from typing import Any, ClassVar, override

from numba.core import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

# Numba writes out the arguments' types in every pass, which is slow for nested structs.
types.Record.__repr__ = types.Type.__repr__  # pyright: ignore[reportAttributeAccessIssue]


class _Library(JITCodeLibrary):
    @override
    def _optimize_functions(self, ll_module: Any) -> None:
        """As Numba does, but with no passes set up for functions that are only declared."""
        ll_module.data_layout = self._codegen._data_layout
        for function in ll_module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)


class _KernelLibrary(_Library):
    @override
    def _optimize_final_module(self) -> None:
        """The helpers arrive raw, so one round would leave the grid games a tenth slower."""
        super()._optimize_final_module()
        super()._optimize_final_module()


class _HelperLibrary(_Library):
    @override
    def _optimize_final_module(self) -> None:
        pass

    @override
    def _finalize_final_module(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # Keeps a copy for the callers.
        for function in self.get_defined_functions():
            function.linkage = "available_externally"  # LLVM makes no machine code for these.
        super()._finalize_final_module()


class KernelCompiler(Compiler):
    """For a function that Python calls, or that is called by address."""

    library: ClassVar[type[_Library]] = _KernelLibrary

    @override
    def define_pipelines(self) -> Any:
        state: Any = self.state
        state.library = self.library(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        return super().define_pipelines()


class HelperCompiler(KernelCompiler):
    """For a function that only kernels call."""

    library = _HelperLibrary
