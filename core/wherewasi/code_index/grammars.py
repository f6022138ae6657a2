"""Finding definitions with tree-sitter. Each grammar comes compiled inside its own wheel."""

from functools import cache

import tree_sitter_go
import tree_sitter_java
import tree_sitter_javascript
import tree_sitter_python
import tree_sitter_rust
import tree_sitter_typescript
from msgspec import Struct
from tree_sitter import Language, Node, Parser, Query, QueryCursor

_FUNCTION_VALUE = "[(arrow_function) (function_expression) (generator_function)]"
# Each pattern captures `@name`, and the whole under the name of its kind. Go's methods capture `@owner` too.
_JAVASCRIPT = f"""
    (function_declaration name: (_) @name) @function
    (generator_function_declaration name: (_) @name) @function
    (class_declaration name: (_) @name) @class
    (method_definition name: (_) @name) @method
    (variable_declarator name: (identifier) @name value: {_FUNCTION_VALUE}) @function
    (variable_declarator name: (identifier) @name value: (class)) @class
    (assignment_expression left: (member_expression property: (_) @name) right: {_FUNCTION_VALUE}) @function
    (pair key: (property_identifier) @name value: {_FUNCTION_VALUE}) @method
"""
_TYPESCRIPT = f"""{_JAVASCRIPT}
    (public_field_definition name: (_) @name value: {_FUNCTION_VALUE}) @method
    (abstract_class_declaration name: (_) @name) @class
    (interface_declaration name: (_) @name) @interface
    (type_alias_declaration name: (_) @name) @type
    (enum_declaration name: (_) @name) @enum
    (internal_module name: (_) @name) @module
"""
_GRAMMARS = {
    "python": (
        tree_sitter_python.language,
        "(function_definition name: (_) @name) @function (class_definition name: (_) @name) @class",
    ),
    "javascript": (
        tree_sitter_javascript.language,
        f"{_JAVASCRIPT} (field_definition property: (_) @name value: {_FUNCTION_VALUE}) @method",
    ),
    "typescript": (tree_sitter_typescript.language_typescript, _TYPESCRIPT),
    "tsx": (tree_sitter_typescript.language_tsx, _TYPESCRIPT),
    "go": (
        tree_sitter_go.language,
        """
        (function_declaration name: (_) @name) @function
        (method_declaration receiver: (_ (parameter_declaration type: (_) @owner)) name: (_) @name) @method
        (type_spec name: (_) @name) @type
        (type_alias name: (_) @name) @type
        """,
    ),
    "rust": (
        tree_sitter_rust.language,
        """
        (function_item name: (_) @name) @function
        (function_signature_item name: (_) @name) @function
        (struct_item name: (_) @name) @struct
        (union_item name: (_) @name) @struct
        (enum_item name: (_) @name) @enum
        (trait_item name: (_) @name) @trait
        (impl_item type: (_) @name) @impl
        (type_item name: (_) @name) @type
        (mod_item name: (_) @name body: (_)) @module
        (macro_definition name: (_) @name) @macro
        """,
    ),
    "java": (
        tree_sitter_java.language,
        """
        (class_declaration name: (_) @name) @class
        (record_declaration name: (_) @name) @class
        (interface_declaration name: (_) @name) @interface
        (annotation_type_declaration name: (_) @name) @interface
        (enum_declaration name: (_) @name) @enum
        (method_declaration name: (_) @name) @method
        (constructor_declaration name: (_) @name) @method
        """,
    ),
}
_HAVE_METHODS = ("class", "impl", "trait")
_NAME_CHARS = 200
_DEEPEST_NODE = 200


class Definition(Struct, frozen=True):
    kind: str
    name: str
    """With those that it is inside of, as in `Cart.total`."""
    line: int
    last_line: int


def definitions(grammar: str, text: str) -> list[Definition]:
    """Each comes before those inside it. Code that does not parse gives what can be made out."""
    language, query = _compiled(grammar)
    tree, cursor = Parser(language).parse(text.encode()), QueryCursor(query)
    cursor.set_max_start_depth(_DEEPEST_NODE)
    matched = []
    for _, captures in cursor.matches(tree.root_node):
        name = ".".join(_name(node) for role in ("owner", "name") for node in captures.pop(role, ()))
        ((kind, (node,)),) = captures.items()
        matched.append((node, kind, name))
    found: list[Definition] = []
    around: list[tuple[int, Definition]] = []
    for node, kind, name in sorted(matched, key=lambda each: (each[0].start_byte, -each[0].end_byte)):
        while around and around[-1][0] <= node.start_byte:
            around.pop()
        if outer := around[-1][1] if around else None:
            name = f"{outer.name}.{name}"
            kind = "method" if kind == "function" and outer.kind in _HAVE_METHODS else kind
        found.append(Definition(kind, name[-_NAME_CHARS:], node.start_point[0] + 1, node.end_point[0] + 1))
        around.append((node.end_byte, found[-1]))
    return found


@cache
def _compiled(grammar: str) -> tuple[Language, Query]:
    load, patterns = _GRAMMARS[grammar]
    language = Language(load())
    return language, Query(language, patterns)


def _name(node: Node) -> str:
    """A type loses its pointer and its parameters."""
    written = (node.text or b"").decode(errors="replace").lstrip("*&[")
    return " ".join(written.partition("<")[0].partition("[")[0].split())
