"""Credentials that their own form, or the syntax around them, gives away.

A pattern either starts at the beginning of a run of characters or bounds its repeats, which keeps time linear.
Unlike `re`, `regex` skips ahead to the literal text that a pattern needs, so most of them cost next to nothing.
"""

from collections.abc import Iterator

import regex

from core.redaction.findings import Finding
from core.redaction.values import is_placeholder

START = r"(?<![A-Za-z0-9])"
VENDOR_PREFIX = r"(?!sha\d)(?:[a-z][a-z\d]{1,7}[_-]){1,3}"
ARGUMENTS = r"\b[^\n|&;]{0,200}? "
ARGUMENT = r"""["']?(?P<value>(?<=")[^"\n]+|(?<=')[^'\n]+|[^\s"'`]+)"""
CODE = r"(?=[a-zA-Z-]{0,12}\d)[^\W_]{4,12}+(?:-[^\W_]{4,12}+){0,7}"
WALLET_WORDS = r"[a-z]{3,8}(?:,?\s[a-z]{3,8}){11,23}\b"
WORD_WITH_A_DIGIT = r"""(?<!\S)["'`]?(?=[^\s\d]{0,40}\d)(?P<value>[^\s"'`]{6,64})["'`]?"""
IS_THE_PASSWORD = (
    r"(?:is|was) (?:the|my|our) (?:[a-z-]{2,20} ){0,2}pass(?:word|phrase)(?:[,.!\n]| for | to | on | I |$)"
)
KEY_LINE = r"-{2,5} ?{edge} [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{2,5}"
KEY_BEGIN, KEY_END = (KEY_LINE.replace("{edge}", edge) for edge in ("BEGIN", "END"))
# Line breaks may be escaped or quoted, and a paste that was cut short has no last line.
KEY_GAP = r"""(?:[\s>"',]|\\[rn])*+"""
KEY_BODY = rf"(?:{KEY_GAP}(?:[A-Za-z-]{{4,20}}: [^\n\\]{{1,80}}|[A-Za-z0-9+/=]{{16,}}+))++"
KEY_TAIL = rf"(?:(?:{KEY_GAP}[A-Za-z0-9+/=]++){{0,3}}{KEY_GAP}{KEY_END})?"

SHAPES = [
    (name, regex.compile(pattern, regex.ASCII))
    for name, pattern in [
        ("a private key", rf"(?P<value>{KEY_BEGIN}{KEY_BODY}{KEY_TAIL})"),
        ("a Doorkeep token", r"(?P<value>dk[arpi]_[\w-]{43,})"),
        ("a Honcho key", rf"{START}(?P<value>hch-[\w-]{{16,}})"),
        ("a JSON Web Token", r"(?<![\w-])_{0,2}(?P<value>eyJ[\w-]{8,}+(?:\.{1,2}[\w-]++){2,4})"),
        ("an API key", rf"{START}(?P<value>sk-(?=[\w-]{{0,40}}[A-Z\d][A-Za-z\d]{{9}})[\w-]{{20,}})"),
        ("an API key", rf"{START}(?P<value>(?:gh[pousr]_[A-Za-z\d]{{30,}}|(?:AKIA|ASIA)[A-Z\d]{{16}}\b))"),
        ("an API key", rf"{START}(?P<value>(?:[rs]k_(?:live|test)_|whsec_|tskey-|ya29\.|AGE-SECRET-KEY-)[\w-]{{20,}})"),
        ("an API key", rf"{START}(?P<value>(?:tvly-|m0-|re_(?=[^\W_]{{8}}_\w{{0,20}}[A-Z]))[\w-]{{30,}})"),
        # Most vendors, known or not, put a short prefix before a random part that is longer than any object id's.
        ("an API key", rf"(?<![\w/-])(?P<value>{VENDOR_PREFIX}(?=\w*?[a-z][A-Z]{{2}})[^\W_]{{32,}}+)(?![\w-])"),
        ("a token in a URL", r"/webhooks/\d+/(?P<value>[\w-]{30,})"),
        ("a two-factor seed", r"(?i:2fa|totp|mfa)\b[^\n]{0,40}?\b(?P<value>[A-Z2-7]{16,}+)\b"),
        ("a recovery code", rf"(?i:(?:recovery|backup) codes?)(?: is| are|:)?\s(?P<value>{CODE}(?:,?\s{CODE})*+)"),
        (
            "a recovery phrase",
            r"(?i:(?:seed|recovery|secret|backup)[ _-](?:phrase|words)|mnemonic)(?: (?:for|of|to)(?: \w{1,20}){1,3}?)?"
            rf"""(?: is| are|["']? ?[:=]):?\s{{0,4}}["'`]?(?P<value>{WALLET_WORDS})""",
        ),
        ("a password", r"(?i:app password)(?: is|:)? (?P<value>[a-z]{4}(?: [a-z]{4}){3})(?! ?\w)"),
        ("a password", rf" (?={IS_THE_PASSWORD})(?<={WORD_WITH_A_DIGIT} )"),
        ("a password in a URL", r"""://[^\s:/"]{0,100}:(?!\d{1,5}[/?#])(?P<value>[^\s"]{1,200})@(?=[\w\[])"""),
        ("a token in a URL", r"://(?P<value>[\w-]{24,}+)@"),
        ("a token in a URL", r"(?i)[?&](?:sig|signature|x-amz-signature|x-goog-signature)=(?P<value>[\w%+/=-]{16,})"),
        (
            "an authorization header",
            r"""(?i)authorization["'*`]{0,3} ?[:=]["'*` \t]{0,8}(?:bearer|basic|token|bot|api-?key|negotiate) +"""
            r"(?!(?:token|header|auth|scheme|credential)[a-z]*\b)(?P<value>[\w.~+/:|-]{3,}[\w+/-]=*)",
        ),
        ("a bearer token", r"(?i)\bbearer +(?=[\w.~+/-]{0,40}(?-i:\d|[a-z][A-Z]))(?P<value>[\w.~+/-]{11,}[\w+/-]=*)"),
        (
            "a cookie",
            r"""(?i)cookie["'*`]{0,3}[:= ]["'*` \t]{0,8}[\w.-]{1,80}="""
            r"""(?P<value>[^\s;"'`]++(?:; ?[\w.-]{1,80}=[^\s;"'`]*+)*+)""",
        ),
        ("a password", rf"""\bcurl{ARGUMENTS}(?:-u ?|--(?:proxy-)?user[ =])["']?[^\s:]{{1,100}}:{ARGUMENT}"""),
        ("a password", rf"\b(?:mysql|mariadb)[a-z]{{0,6}}{ARGUMENTS}-p{ARGUMENT}"),
        ("a password", rf"\b(?:sshpass |(?:login(?= -)|mongosh|mongo){ARGUMENTS})-p ?{ARGUMENT}"),
        ("a password", rf"\bredis-cli{ARGUMENTS}-a {ARGUMENT}"),
        ("a password", rf"\bldap[a-z]{{3,8}}{ARGUMENTS}-w ?{ARGUMENT}"),
        ("a password", rf"\b(?:(?:unzip|zip|sqlcmd){ARGUMENTS}-P |7za?{ARGUMENTS}-p){ARGUMENT}"),
        ("a password", rf"\bsmbclient{ARGUMENTS}-U ?[^\s%]{{1,100}}%{ARGUMENT}"),
        ("a password", r"\b(?:sqlplus|expdp|impdp) (?:-\w )?\w{1,100}/(?P<value>[^\s@]{1,200})"),
        ("a password", rf" -pass(?:in|out)? pass:{ARGUMENT}"),
        ("a password", r"""(?:login|Auth)\(["'][^"'\n]{1,100}["'], ?["'](?P<value>[^"'\n]{1,200})["']\)"""),
        ("a password", r"(?i)\bidentified (?:with \w{1,40} )?by '(?P<value>[^'\n]+)'"),
    ]
]


def find(text: str) -> Iterator[Finding]:
    for name, pattern in SHAPES:
        # Each search is far shorter than the wait to get the GIL back would be.
        for match in pattern.finditer(text, concurrent=False):
            if not is_placeholder(match["value"]):
                yield Finding(*match.span("value"), name)
