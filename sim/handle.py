"""Teaches Numba to pass a named tuple by its address.

By value, a world's arrays come to over a hundred arguments a call, which is slow both to compile and to run.
"""

from typing import Any

from numba.core import cgutils, types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, intrinsic, lower_getattr_generic, models, register_model


class _Handle(types.Type):
    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"Handle({target})")

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        return self.target.instance_class.__name__, ()

    def field(self, name: str) -> Any:
        """A tuple within the tuple stays where it is, too."""
        kind = self.target[self.target.fields.index(name)]
        return _Handle(kind) if isinstance(kind, types.BaseNamedTuple) else kind


@register_model(_Handle)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, handle: _Handle) -> None:
        super().__init__(manager, handle, manager.lookup(handle.target).get_value_type().as_pointer())


@infer_getattr
class _Fields(AttributeTemplate):
    key = _Handle

    def generic_resolve(self, handle: _Handle, name: str) -> Any:
        return handle.field(name)


@lower_getattr_generic(_Handle)
def _read(_: Any, builder: Any, handle: _Handle, address: Any, name: str) -> Any:
    field = cgutils.gep_inbounds(builder, address, 0, handle.target.fields.index(name))
    return field if isinstance(handle.field(name), _Handle) else builder.load(field)


@intrinsic
def by_address(_: Any, named_tuple: Any) -> Any:
    """Reads like the tuple, until the kernel that asked for it returns."""
    return _Handle(named_tuple)(named_tuple), lambda _, builder, __, values: cgutils.alloca_once_value(builder, *values)
