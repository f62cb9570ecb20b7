"""Credentials that a label introduces: `DB_PASSWORD=...`, `"token": "..."`, `--secret ...`, "my password is ..."."""

import re
from collections.abc import Iterator

from core.redaction.findings import Finding
from core.redaction.values import is_description, is_placeholder, is_reference, is_wordlike

NAMES = {"password": "a password", "secret": "a secret", "api_key": "an API key", "token": "a token", "key": "a key"}
WORDS = {
    "password": r"""pass(?:word|wd|phrase|code|wort) | storepass | keypass | pass(?<=[_.-]pass)
        | kennwort | wachtwoord | contraseña | senha | mot\ de\ passe | пароль | 密码 | パスワード | 비밀번호
        | (?<![a-z])(?:pwd|pw|pin|psk|pass(?=\ ?=[^=]))""",
    "api_key": r"(?:api|access|secret|private|signing|encryption|master|licen[cs]e)[ _-]?key",
    "secret": r"secret",
    "token": r"token | credentials? | (?<![a-z])(?:auth(?:key)?|authorization|pat|pass|creds|sessionid)",
    "key": r"(?<![a-z])(?:key|salt|pepper) | (?-i:Key|KEY)",
}
# For text in lower case, where the words are found many times faster than by a search that ignores case.
ANY_WORD = re.compile("|".join([*WORDS.values(), "key"]), re.VERBOSE)

LABEL = re.compile(
    "(?:"
    + "|".join(f"(?P<{kind}>{words})" for kind, words in WORDS.items())
    + r""")
    (?:[_-]?(?:\d{1,2}|prod|production|dev|staging|test|live|base|value|data|old|new)){0,2}
    (?![a-z\d]) (?:\\?["'*_`\]]){0,4}
    (?: (?P<assigned> (?::\ ?(?:str|string))?[ \t]{0,40}(?:=>|:=|=(?!=)) | [ \t]{0,40}:(?!:) )
      | (?P<listed> (?<=["']),(?=\ ?["']) )
      | (?P<element> >(?=[^<\n]{1,200}</) )
      | (?P<said> (?:\ \([^)\n]{1,40}\) | \ (?:for|of|to|on|at|in|from|I|we|you)(?:\ [^\s=]{1,60}){1,5}?)??
          (?: (?:\ (?:is|was|are|to|ist|lautet|est|es|é|should\ be|will\ be)|'s)
              (?:\ (?:now|still|just|set\ to|changed\ to))? (?:\ ?:|(?=\s)) | : | \ ?[=是は] | \ -+>?(?=\s) ) )
      | (?=[ \t]) )
    (?:[*_]{1,2}(?=\s))? [ \t]{0,40} (?P<below> (?:[|>][+-]?|```)? \n\s{0,40} (?:```[a-z]{0,10}\n+)? )?
    """,
    re.VERBOSE | re.IGNORECASE,
)
VALUE = re.compile(
    r"""
      (?P<quote> \\" | "{3} | ["'`] | \*\* ) (?P<quoted> (?:(?!(?P=quote))(?:\\.|[^\n]))*+ ) (?P=quote) (?!\w)
    | ["'`]? (?P<bare> (?:(?! [&;][A-Za-z_]{3,40}= | ,["'] | </\w{1,40}> )[^\s。，、])++ )
    """,
    re.VERBOSE | re.ASCII,
)
# A password may hold any character, but a key or token ends where the code or query around it goes on.
KEY_END = re.compile(r"""[&,;<{"']""")
NOT_SECRET = re.compile(
    r"""
    (?:primary|foreign|sort|partition|cache|public|publishable|idempotency|object|s3|routing|row|thread|issue|item
      |project|lookup|unique|dedup|page|next|continuation|design|host)[ _-]?$
    """,
    re.VERBOSE | re.IGNORECASE,
)
FLAG = re.compile(r"(?<!\S)--?[\w-]*$")
OWNED = re.compile(r"\b(?:my|our) (?:[\w-]+ ){0,2}$", re.IGNORECASE)
FIRST_ARGUMENT = re.compile(r"""\w\(["'][\w.-]*$""")
ATTRIBUTE = re.compile(r"""[\w-]+=["']""")
CHANGED = re.compile(r"\b(?:set|changed?|updated?) ", re.IGNORECASE)
CLAUSE_END = re.compile(r"[ \t]{0,40}(?:[\n.,;!)}#]|$)")
MORE_WORDS = re.compile(r"(?: [^\W\d]+){0,23}")
TRAILING = ".,;:)]}\"'`。"
LONGEST_JUDGED = 200  # Anything longer is taken whole, so that no stretch of text is read again and again.
SHORTEST_KEY = 8


def find(text: str) -> Iterator[Finding]:
    # İ is the one letter whose lower case is longer, and it would shift the offsets.
    lower_case, position = text.replace("İ", "I").lower(), 0
    while word := ANY_WORD.search(lower_case, position):
        position = word.start() + 1
        if not (label := LABEL.match(text, word.start())):
            continue
        position = label.start() + len(label[_kind(label)])
        value = VALUE.match(text, label.end())
        if value and not NOT_SECRET.search(_before(label)) and (span := _credential_span(label, value)):
            position = span[1]
            yield Finding(*span, NAMES[_kind(label)])


def _kind(label: re.Match[str]) -> str:
    return next(kind for kind in NAMES if label[kind])


def _is_passphrase(label: re.Match[str]) -> bool:
    return label[0].lower().startswith("passphrase")


def _before(label: re.Match[str]) -> str:
    return label.string[max(label.start() - 40, 0) : label.start()]


def _credential_span(label: re.Match[str], match: re.Match[str]) -> tuple[int, int] | None:
    quoted = match["quoted"] is not None
    start = match.start("quoted" if quoted else "bare")
    value = match["quoted"] if quoted else match["bare"].rstrip(TRAILING)
    end = start + len(value)
    if len(value) > LONGEST_JUDGED:
        return start, end
    if is_placeholder(value) or is_reference(value):
        return None
    if not quoted and (label["token"] or label["key"]):
        value = KEY_END.split(value)[0]
        end = start + len(value)
    if not _is_credential(label, value, quoted=quoted, ends_clause=bool(CLAUSE_END.match(label.string, end))):
        return None
    if _is_passphrase(label) and not quoted and (more := MORE_WORDS.match(label.string, end)):
        end = more.end()
    return start, end


def _is_credential(label: re.Match[str], value: str, *, quoted: bool, ends_clause: bool) -> bool:
    """The less a label promises, the more its value must look like a credential."""
    before = _before(label)
    flag = bool(FLAG.search(before))
    # In `define("PASSWORD", "...")` the comma assigns. In a list of names it doesn't.
    assigned = label["assigned"] or (label["listed"] and FIRST_ARGUMENT.search(before))
    stated = bool(assigned or label["element"] or label["said"] or flag)
    odd = not any(is_wordlike(word.strip(TRAILING + "(!?*")) for word in value.split())
    if label["below"] and not (odd and ends_clause):
        return False
    if label["password"] and label["password"].lower() == "pin":
        return stated and value.isdigit() and len(value) > 3
    if not stated:
        shortest = 6 if label["password"] else 16
        return odd and len(value) >= shortest and any(map(str.isdigit, value)) and not ATTRIBUTE.match(value)
    if label["token"] or label["key"]:
        return odd and len(value) >= SHORTEST_KEY
    if odd or (label["password"] and (quoted or value.isdigit())):
        return len(value) > 3
    if assigned and (quoted or label[0].endswith("=")):
        return True
    if is_description(value):
        return False
    if label["password"]:
        if (label["said"] or "").lower() == " to":
            return bool(CHANGED.search(before))
        return ends_clause or flag or _is_passphrase(label) or bool(OWNED.search(before))
    return bool(assigned) and ends_clause
