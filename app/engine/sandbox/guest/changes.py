"""Makes a program give notice before it changes a list, other than by adding to the end.

With that notice (see `history`), a call need not be given copies of `mine` and `theirs`. A file
that could change a list unannounced, or see the notices, is left as it is and gets the copies.
"""

import ast

from .environment import MODULES

PLAIN_METHODS = frozenset(
    f"__{name}__"
    for names in (
        "init post_init repr str bool call hash eq ne lt le gt ge add sub mul neg truediv",
        "len iter next contains getitem setitem missing",
    )
    for name in names.split()
)
_PLAIN_SPECIALS = {"__doc__", "__name__", "__qualname__", "__slots__"}
_REFLECTIVE_BUILTINS = {"eval", "exec", "getattr", "globals", "locals", "setattr", "type", "vars"}
# What else the library offers that runs text, finds or makes attributes by name, or changes a
# list that it was handed earlier.
_REFLECTIVE = """
    ag_frame cr_frame gi_frame tb_frame sys attrgetter methodcaller Formatter update_wrapper wraps
    ForwardRef evaluate_forward_ref get_args get_type_hints singledispatch singledispatchmethod
    ABCMeta EnumDict EnumMeta EnumType make_dataclass
    ChainMap MutableMapping MutableSequence UserDict UserList
"""
_CHANGING_METHODS = {"__init__", "clear", "insert", "pop", "remove", "reverse", "sort"}
_CHANGING_FUNCTIONS = {
    *("shuffle", "insort", "insort_left", "insort_right", "delitem", "imul", "setitem"),
    *(name for name in vars(MODULES["heapq"]) if name.startswith("heap")),
}

_reflective = frozenset(_REFLECTIVE.split())
_changers = _CHANGING_METHODS | _CHANGING_FUNCTIONS
_public = {
    name: {*getattr(module, "__all__", (each for each in vars(module) if each[0] != "_")), "*"}
    for name, module in MODULES.items()
}
_public["collections"].add("abc")


def _is_plain(name: str) -> bool:
    is_special = name.startswith("__") and name.endswith("__")
    return name in _PLAIN_SPECIALS if is_special else name not in _reflective


def _is_plain_attribute(name: str) -> bool:
    return _is_plain(name) and name not in _changers


def _calls_a_changer(call: ast.Call) -> bool:
    is_unpacked = any(isinstance(each, ast.Starred) for each in call.args)
    if is_unpacked or not all(keyword.arg for keyword in call.keywords):
        return False
    return getattr(call.func, "attr", "") in _changers or (
        getattr(call.func, "id", "") in _CHANGING_FUNCTIONS
    )


def _plain_part(node: ast.AST, modules: dict[str, str]) -> ast.AST | None:
    """A name or attribute that is harmless as a part of `node`, though not everywhere."""
    match node:
        case ast.Call(callee) if _calls_a_changer(node):
            return callee
        case ast.Call(ast.Name("getattr") as callee, [target, ast.Constant(str(name)), *_]):
            if _is_plain_attribute(name) and not isinstance(target, ast.Starred):
                return callee
        case ast.Call(ast.Name("wraps") | ast.Attribute(_, "wraps") as callee, [ast.Name()], []):
            return callee
        case ast.Attribute(ast.Name(module) as part, name) if module in modules:
            return part if name in _public.get(modules[module], ()) else None
        case ast.Attribute(ast.Attribute(_, "__class__") as part, "__name__"):
            return part
        case ast.Compare(operand) | ast.Attribute(operand, "__name__"):
            match operand:
                case ast.Call(ast.Name("type") as callee, [ast.Name() | ast.Subscript()], []):
                    return callee
    return None


def _hides_nothing(node: ast.AST, modules: dict[str, str]) -> bool:
    match node:
        case ast.Name(name):
            is_unsafe = name in _REFLECTIVE_BUILTINS or name in _CHANGING_FUNCTIONS
            return _is_plain(name) and not is_unsafe and name not in modules
        case ast.Attribute(_, name):
            return _is_plain_attribute(name)
        case ast.MatchClass(kwd_attrs=attributes):
            return all(map(_is_plain_attribute, attributes))
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            return _is_plain(name) or name in PLAIN_METHODS
        case ast.ImportFrom(module, aliases):
            return all(each.name in _public.get(module or "", ()) for each in aliases)
        case ast.alias(name, str(alias)):
            return _is_plain_attribute(name) and _is_plain(alias)
    return True


def is_transparent(nodes: list[ast.AST]) -> bool:
    """Whether the syntax shows every change that the file can make to a list."""
    modules: dict[str, str] = {}
    for node in nodes:
        for each in node.names if isinstance(node, ast.Import) else ():
            module = each.name if each.asname else each.name.partition(".")[0]
            if modules.setdefault(each.asname or module, module) != module:
                return False
    # A module imported in the body of a class would be an attribute, which is not followed.
    if any(
        isinstance(inner, ast.Import)
        for node in nodes
        if isinstance(node, ast.ClassDef)
        for statement in node.body
        if not isinstance(statement, ast.FunctionDef)
        for inner in ast.walk(statement)
    ):
        return False
    plain = {_plain_part(node, modules) for node in nodes}
    return all(node in plain or _hides_nothing(node, modules) for node in nodes)


def _through(notice: str, value: ast.expr) -> ast.expr:
    if isinstance(value, ast.Constant) and value.value:  # It is no list, and empties none.
        return value
    call = ast.Call(ast.copy_location(ast.Name(notice, ast.Load()), value), [value], [])
    return ast.copy_location(call, value)


def add_notices(nodes: list[ast.AST]) -> None:
    for node in nodes:
        match node:
            case ast.Subscript(target, index, ast.Store() | ast.Del()):
                if not isinstance(getattr(index, "value", None), str):
                    node.value = _through("<changing>", target)
            case ast.AugAssign(_, ast.Mult(), factor):
                node.value = _through("<multiplying>", factor)
            case ast.Call(callee, arguments, keywords) if _calls_a_changer(node):
                node.args = [_through("<changing>", each) for each in arguments]
                for holder in (callee, *keywords):
                    if isinstance(holder, (ast.Attribute, ast.keyword)):
                        holder.value = _through("<changing>", holder.value)
