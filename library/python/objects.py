"""For clients that write programs."""

from typing import Any

from library.core import bare_object


def object_with(cls: Any, /, **attributes: Any) -> Any:
    """An object of a class, with the attributes that its outline gave."""
    made = bare_object(cls)
    made.__dict__.update(attributes)
    return made


def method_outcome(obj: Any, name: str, /, *args: Any, **kwargs: Any) -> Any:
    """What a method gives, in a form that has an outline: a list for an iterator, {None: None} for
    NotImplemented, and for None, {None: the object's attributes}, which it may have changed.
    For the object itself that dict also has the key 'is_itself'."""
    result = (
        setattr(obj, *args) if name == "__setattr__" else getattr(obj, name)(*args, **kwargs)  # type: ignore[func-returns-value]
    )
    if result is obj and name != "__iter__":
        return {None: obj.__dict__, "is_itself": True}
    if result is None or result is NotImplemented:
        return {None: obj.__dict__ if result is None else None}
    return list(result) if name == "__iter__" else result


def _describe(member: Any) -> tuple[str, Any]:
    if isinstance(member, property):
        return "property", member.__doc__
    if isinstance(member, (classmethod, staticmethod)):
        return "static", member.__func__.__doc__
    return ("method", member.__doc__) if callable(member) else ("value", member)


def class_members(cls: Any, /) -> Any:
    """A class's public bases, and for each public or special member its kind and then its help or
    value. The kinds are 'method', 'static', 'property' and 'value'."""
    members = {
        name: _describe(member)
        for base in reversed(cls.__mro__)
        for name, member in base.__dict__.items()
        if not name.startswith("_") or name.endswith("__")
    }
    return [base for base in cls.__mro__[1:] if not base.__name__.startswith("_")], members
