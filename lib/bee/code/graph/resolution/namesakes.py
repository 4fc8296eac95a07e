"""Without a resolver, what stands before a name or around its use is all that tells namesakes apart."""

import posixpath
from typing import Literal

from bee.code.declarations.nesting import CALLABLES, TYPES
from bee.code.graph.facts import THIS, Use
from bee.code.graph.project import Entity, File, Project

# `unlikely` is a match by name that the form of the use speaks against.
Match = Literal["resolved", "name-only", "unlikely"]
# What a class calls to make one of its own.
OWN_CLASS = {"ruby": ("new",), "php": ("self", "static")}


def by_name_alone(project: Project, file: File, use: Use, target: Entity) -> Match | None:
    *_, receiver, name = "", *use.expression
    if target.declaration.kind == "constructor":
        if name in OWN_CLASS.get(file.family, ()):
            is_made = receiver in ("", THIS) and use.around >= 0 and Entity(file, use.around).holder == target.holder
        else:
            is_made = name == target.holder or receiver in (target.holder, "parent")
        return "name-only" if use.is_call and is_made else None
    if _is_out_of_reach(file, receiver, target):
        return None
    if receiver in ("", THIS):
        return "unlikely" if _has_nearer_namesake(project, file, use, target) else "name-only"
    return "name-only" if _suits_receiver(project, file, receiver, target) else "unlikely"


def _is_out_of_reach(file: File, receiver: str, target: Entity) -> bool:
    it, parent = target.declaration, target.parent
    is_header = posixpath.splitext(target.file.path)[1].startswith((".h", ".i"))
    is_static = file.family == "c" and it.top_level and it.signature.startswith("static ") and not is_header
    is_local = it.kind == "function" and parent is not None and parent.declaration.kind in CALLABLES
    return (
        ((is_static or is_local) and file is not target.file)
        or (file.family == "c" and receiver == "std" != target.holder)
        or (file.family == "php" and it.kind == "method" and not receiver)
    )


def _has_nearer_namesake(project: Project, file: File, use: Use, target: Entity) -> bool:
    """A function of the same file, or a member of the type around the use."""
    it = target.declaration
    if it.kind == "function" and file is not target.file and not it.is_prototype:
        bindings = file.scopes[0].names.get(it.name, ())
        own = (file.facts.declarations[bound.declaration] for bound in bindings if bound.kind == "declaration")
        if any(other.kind == "function" and not other.is_prototype for other in own):
            return True
    if use.around < 0:
        return False
    around = Entity(file, use.around)
    holder = around.declaration.name if around.declaration.kind in TYPES else around.holder
    return bool(holder) and holder != target.holder and holder in project.holders(it.name)


def _suits_receiver(project: Project, file: File, receiver: str, target: Entity) -> bool:
    is_foreign_type = receiver[0].isupper() and not project.declaring(receiver)
    if is_foreign_type or receiver in project.holders(target.declaration.name):
        # Java finds the functions of Cart.kt in CartKt.
        return receiver in (target.holder, posixpath.basename(target.file.path).replace(".kt", "Kt"))
    return target.declaration.kind != "function" or file.family == "kotlin" or bool(target.holder)
