"""Strings that look like credentials, near a word for one or after an account's name, however the sentence is put."""

import re
from collections.abc import Iterator

from core.redaction.findings import Finding
from core.redaction.values import is_random

REACH = 60
SHORTEST_RANDOM, SHORTEST_KEY = 10, 20
# A string that stands alone, so not part of a URL or a file name.
CANDIDATE = re.compile(r"""(?<![^\s"'`(|=:,\x80-\U0010ffff])[\w!@#$%^&*+/-]{8,}+={0,2}(?![.:]?[\w(])""", re.ASCII)
# A word with digits and a symbol, as people make passwords up. An exclamation mark may just end its sentence.
MADE_UP = re.compile(r"[A-Za-z]{4,}+(?:[@$*]\d{3,4}!?|\d{1,4}(?:[@$*#]|!(?= [a-z-])))(?![\w!@#$%^&*+/-])")
# As in `-u name -p`, `/user:name`, `root:` and "name / ".
AFTER_ACCOUNT = re.compile(
    r"""
    (?: (?<!\S)(?:-[uU]\ ?|--user(?:name)?[ =]|/u(?:ser)?:|add_?user\ ) [^\s,]+ (?:,|\ (?:-[pPw]\ |/p:)?)
      | \b(?:admin|root|login:?\ (?:is\ )?\w+): | [a-z]{3}\ /\ ) ["']?$
    """,
    re.VERBOSE,
)
IDENTIFIER = re.compile(r"[a-z]{2,8}_[A-Za-z\d]{1,28}|sha\d+-.*|AAAA.*")  # Object ids, digests, public SSH keys.
CALLED_ID = re.compile(r"""(?:(?<![a-z])id|Id|ID|[?&]\w+)(?: is)?["'`:= ]{1,4}$""")
PASSWORD_WORD = re.compile(
    r"""
      passw | passphrase | log\ ?in | sign\ in | cred(?:s|ential) | auth\b | requirepass
    | kennwort | wachtwoord | contraseña | senha | mot\ de\ passe | hasł[oa] | heslo | lösenord | passord | adgangskode
    | salasana | şifre | parol[ae] | парол | 密码 | 密碼 | パスワード | 비밀번호
    """,
    re.VERBOSE | re.IGNORECASE,
)
KEY_WORD = re.compile(
    r"""
      (?<!public\ )(?<!page_)(?:key|token|secret)(?![a-z]) | (?-i:A[KS]IA[A-Z\d]{16})
    | \b(?:clave|clé|chave|chiave|jeton)\b | schlüssel | sleutel | klucz | \bключ | токен
    | 密钥 | 令牌 | キー | トークン | 토큰
    """,
    re.VERBOSE | re.IGNORECASE,
)


def find(text: str) -> Iterator[Finding]:
    standing_alone = []
    for match in filter(_could_be_credential, CANDIDATE.finditer(text)):
        if AFTER_ACCOUNT.search(_before(match)):
            yield Finding(*match.span(), "a password")
        # After a colon or a comma it is part of something, such as the digest sha256:...
        if not _before(match).endswith((":", ",")):
            standing_alone.append(match)
    for group in _groups(standing_alone):
        around = " ".join(f"{_before(match)} {text[match.end() : match.end() + REACH]}" for match in group)
        if PASSWORD_WORD.search(around):
            yield from (Finding(*match.span(), "a password") for match in group)
        elif KEY_WORD.search(around):
            yield from (Finding(*match.span(), "a key") for match in group if len(match[0]) >= SHORTEST_KEY)


def _could_be_credential(match: re.Match[str]) -> bool:
    if MADE_UP.match(match.string, match.start()):
        return True
    is_generated = len(match[0]) >= SHORTEST_RANDOM and is_random(match[0])
    return is_generated and not (IDENTIFIER.fullmatch(match[0]) or CALLED_ID.search(_before(match)))


def _groups(matches: list[re.Match[str]]) -> list[list[re.Match[str]]]:
    """Those in reach of each other go together: one word can introduce a whole list."""
    groups: list[list[re.Match[str]]] = []
    for match in matches:
        if not groups or match.start() - groups[-1][-1].end() > REACH:
            groups.append([])
        groups[-1].append(match)
    return groups


def _before(match: re.Match[str]) -> str:
    return match.string[max(match.start() - REACH, 0) : match.start()]
