import pytest

from wherewasi.model.symbols import enclosing_symbol


@pytest.mark.parametrize(
    ("path", "source", "symbol"),
    [
        (
            "a.py",
            "class Cache:\n    async def get(\n        self,\n    ):\n        if x:\n            y()",
            "get()",
        ),
        ("a.py", "class Cache:\n    def get(self):\n        pass\n\n    size = 3", "Cache"),
        ("a.py", "def get():\n    pass\n\nsize = 3", None),
        ("a.py", "def get():\n<<<<<<< HEAD\n    a()\n=======\n    b()\n>>>>>>> mine", "get()"),
        ("a.go", "func (c *Cache) Get(key string) error {\n\treturn nil", "Get()"),
        ("a.rs", "impl Cache {\n    pub(crate) async fn get(&self) {\n        todo!()", "get()"),
        ("a.ts", "export const get = async (key: string) => {\n  for (const a of b) {\n    c()", "get()"),
        ("A.java", "class A {\n  public List<String> get(int a) throws E {\n    return b;", "get()"),
        ("a.c", "static char *get(int key)\n{\n\tif (key) {\n\t\treturn 0;", "get()"),
        ("a.rb", "class Cache\n  def self.stale?\n    true", "stale?()"),
        ("a.md", "def get():\n    prose", None),
    ],
)
def test_the_function_or_type_around_the_last_line_is_named(path, source, symbol):
    lines = source.split("\n")
    assert enclosing_symbol(path, lines, len(lines)) == symbol


def test_a_condition_without_brackets_is_no_function():
    lines = ["func addRoute(path string) {", "\tif len(path) > 0 {", "\t\tindex++"]
    assert enclosing_symbol("tree.go", lines, 3) == "addRoute()"
