"""What a value looks like by itself, whatever it is called."""

from wherewasi.model.masking.patterns import has, regex

# The start of a value says enough, and reading no more keeps the time linear.
_ENOUGH = 200
_PLACEHOLDER = r"""(?x)
    # A template fills it in.
    \$[{(] | \{\{ | \{% | <%[= ] | \#\{ | %[({] | \\\( | \{[\w.\[\]()!:'"]{0,80}\} | ^(?:%[sv]\W?)+$
    # It is a variable's name.
  | ^\$(?:[A-Z_][A-Z0-9_]*|[A-Za-z_][A-Za-z_:.]*|\d)$ | ^\$[a-z]\w*\W\$[a-z] | ^%\w+%?$ | ^@\w+@$ | ^__\w+__$
  | ^[A-Z][A-Z0-9]*(?:_[A-Z]+)+$
    # It was left out.
  | ^\W*$ | ^[xX*._-]+$ | [xX*]{6} | ^(.)\1+$ | \.\.\. | … | ^<.*>$ | ^\[[A-Za-z_ -]*\]$
  | ^(?i:your[ _-]?[a-z]|change_?me|replace_?me)
    # The secret is kept elsewhere.
  | ^(?:~|\.{1,2})/ | ^/[a-z]+/ | ^\w+:// | ^(?:arn:|ENC[(\[]|vault:|file:|env:)
    # It is a switch, a version or a duration.
  | ^(?i:none|null|nil|true|false|undefined|yes|no|off)$
  | ^[~^<>=v]{0,2}\d+\.\d+[\w.*-]*$ | ^\d{1,4}(?:ms|[smhd])$
"""
# Examples and tests use these. They guard nothing.
_STAND_INS = frozenset(
    """
    a abc admin api bad bar baz blah change changeit changeme config default demo dev development dummy
    example fake foo foobar here hidden invalid it key latest me mock my new not old optional other pass
    passwd password placeholder please pwd real redacted replace required sample secret some string test
    testing the this todo token user value wrong xyz
    """.split()
)
_TECHNICAL_TERM = r"""(?xi)
    ^(?:hmac|[hrep]s|sha|md|aes|utf|base|u?int|float|bytes|pass(?:word)?)[a-z_-]{0,4}\d\d?$
  | ^(?:hmac|[hrep]s|sha|aes)[a-z_-]{0,4}(?:128|256|384|512)(?:-\w{3}|with\w+)?$
  | ^(?:argon2|pbkdf2|oauth[12]|ed25519|x509|pkcs\d|1password|base\d\d-)[a-z_-]*$
  | ^(?-i:[A-Z]{2,10}-\d{1,5})$  # a ticket or a standard
"""
_PROGRAMMERS_WORD = r"""(?xi)
    pass | pwd | secret | token | cred | auth | hash | (?-i:Key|^key|_key)
  | (?-i:^[a-z]{1,11}(?:ed|ing|ion|ble|ent)$)
  | (?:string|(?-i:Str)|name|type|field|input|value|error|exception|factory|provider|handler|manager|service)$
  | (?-i:View|Form|Page|Controller|Component|Test|Store|Encoder|Validator)$
  | ^(?:u?int|bytes|float|str|text|data|bool|boolean|number|object|unknown|optional|default|result
      |config|options|params|prompt|answer|inherit|invalid|buffer|bytearray|python|write|read)[\d-]*$
"""
_ADDRESS = r"""(?x)
    ^[\w.+-]+@[\w-]+(?:\.[a-z]+)+$                                         # e-mail
  | ^[a-z0-9-]+(?:\.[a-z0-9-]+)*\.(?:com|org|net|io|local)(?::\d+)?$       # a host
  | ^[\w./-]+\.(?:pem|key|crt|json|txt|ya?ml|p12|jks|html?|js|py|php|png|svg)$
  | ^/?[a-z_-]+(?:/[A-Za-z_:-]+)+/?$ | ^/[a-z_-]+/?$ | /secrets/           # a route
"""
_PIECE = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+"


def words_of(text: str) -> list[str]:
    """Split a name or a phrase of any style into lower-case words and numbers."""
    return [piece.lower() for piece in regex(_PIECE).findall(text[:_ENOUGH])]


def is_placeholder(value: str) -> bool:
    """Tell whether the value refers to a secret or marks its place, as `${TOKEN}` and `<your key>` do."""
    return len(value) < 3 or "[masked]" in value or has(_PLACEHOLDER, value[:_ENOUGH])


def is_stand_in(value: str) -> bool:
    """Tell whether the value is made up for an example, as `test-key` and `changeme` are."""
    is_plain = has(r"^[A-Za-z _-]+[0-9?]?$", value[:_ENOUGH])
    return is_plain and all(word in _STAND_INS or word.isdigit() for word in words_of(value))


def looks_random(value: str) -> bool:
    """Words and identifiers seldom switch between letters, digits and cases as often as keys do."""
    return len(regex(r"[0-9][A-Za-z]|[a-z][A-Z](?![a-z]{2})").findall(value[:_ENOUGH])) >= 2


def looks_like_key(value: str, shortest: int = 20) -> bool:
    """Tell whether a machine made the value: it is long, and hexadecimal or in pieces too short for words."""
    value = value[:_ENOUGH]
    if len(value) < shortest or not has(r"^[\w+/=.~%-]+$", value) or not looks_random(value):
        return False
    if has(r"^[0-9a-fA-F-]+$", value):
        return True
    pieces = regex(_PIECE).findall(value)
    return has(r"[A-Za-z0-9]{10}", value) and sum(map(len, pieces)) < 3.3 * len(pieces)


def looks_like_password(value: str) -> bool:
    """Tell whether the value mixes letters with digits or symbols in a way that names and words do not."""
    value = value[:_ENOUGH].removesuffix("**")  # which ends bold text in Markdown
    if len(value) < 6 or not has(r"^[!-~]+$", value):
        return False
    if is_placeholder(value) or is_address(value) or has(_TECHNICAL_TERM, value):
        return False
    if looks_like_key(value):
        return True
    is_name = has(r"^[a-z_]*(?:[_-][a-z0-9]+)+$", value)
    return not is_name and has("[A-Za-z]{2}", value) and has(r"[0-9]|[A-Za-z][!@#$%^&*]", value)


def is_unmistakable(value: str) -> bool:
    """Tell whether the value mixes capitals, small letters, and digits or symbols, as few other words do."""
    is_mixed = has(r"^(?=.*[a-z])(?=.*[A-Z])(?=.*[!@#$%^&*]|\D*\d\D*\d)[^/=:(]{8,}$", value[:_ENOUGH])
    return is_mixed and looks_like_password(value)


def looks_like_joined_words(value: str) -> bool:
    """Tell whether the value may be a long password of letters alone, such as `BlueRiverStone`."""
    is_long_run = has(r"^(?:[a-z]{15,64}|(?:[A-Z][a-z]{2,20}){3,8})$", value[:_ENOUGH])
    return is_long_run and not is_programmers_word(value)


def is_programmers_word(value: str) -> bool:
    """Tell whether the value is a type, a state, or a likely name for a variable that holds a password."""
    return has(_PROGRAMMERS_WORD, value[:_ENOUGH])


def is_address(value: str) -> bool:
    """Tell whether the value is an e-mail address, a host, a file or a route."""
    return has(_ADDRESS, value[:_ENOUGH])
