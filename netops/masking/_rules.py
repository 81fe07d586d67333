"""The lines that carry a secret, by kind. The vendors share most of this grammar, and pasted text can be anyone's.

Every group of a pattern is a secret. A space stands for any run of blanks, `<V>` for a value, `<Q>` for the words
that can stand between a keyword and its value, and `<..>` for a few other words. No gap is unbounded.
"""

from enum import Enum, auto
from typing import NamedTuple


class Trust(Enum):
    """How much a match proves."""

    ALWAYS = auto()  # Nothing else has this form.
    SYNTAX = auto()  # A command, though a sentence may name it: "is the enable secret set?"
    KEYWORD = auto()  # An English word too. Outside configuration, the value must look like a secret.
    STATEMENT = auto()  # Only in configuration.


class Rule(NamedTuple):
    cues: str  # Lower-case letters, one run of which a line must hold before the pattern is tried.
    trust: Trust
    pattern: str
    phrase: bool = False  # A value in clear text may hold spaces.


ALGORITHM = r"(?:(?:hmac|keyed|ietf|cmac)-[\w-]{1,16}|md5|sha(?:-?\d{1,3}){0,2}|sm3|aes[-_]\d+[-_]cmac)"
QUALIFIER = (
    r"(?:\d|10|101|level \d+|(?:irreversible-)?cipher|(?:cipher|plain|clear)(?:-?text)?|simple|(?:un)?encrypted|hashed"
    r"|ascii(?:-text)?|hex(?:adecimal)?|text|password(?= \S)|sha512|pass-phrase|local|remote|encryptb64)"
)

# What follows a keyword in a line that is about secrets but holds none.
SETTINGS = """
    accept-lifetime aging alert algorithm authentication-order chain change change-type complexity config-key
    encryption expire expiry format generate hash history key-chain keychain keystore length lifetime max-length
    maximum-length min-length minimum-changes minimum-character-changes minimum-length minimum-lower-cases
    minimum-numerics minimum-punctuations minimum-reuse minimum-upper-cases none null policy prompt pubkey-chain
    recovery required rollover secure-mode send-lifetime storage strength-check warning zeroize { } [ ] | ; = : - --
"""

# What may follow a secret on its line.
TRAILERS = """
    access accounting acct-port acl address aes aes-tkip auth-port auth-type authentication authentication-only
    accounting-only authorization autocommand cryptographic-algorithm default dot1x encrypted expire group hidden
    hostname idle-time ignore-acct-port ignore-auth-port level mac-auth nat nohangup no-xauth noescape one-time pac port
    privilege retransmit retries role secret server-key single-connection timeout tkip tracking user-maxlinks view vrf
    level-1 level-2 level-1-2 send-only snp web-auth ; | # ## !
"""

_A, _S, _K, _C = Trust.ALWAYS, Trust.SYNTAX, Trust.KEYWORD, Trust.STATEMENT
_WORD = r"(?<![\w./!,-])"
_CIPHER = r"(?:3?des(?:56|168)?|aes(?:-?\d{3}| (?:128|192|256))?|sm4)"
_SNMP_OPTION = (
    r"(?:traps?|informs?|version|v?[12]c?|clear|encrypted|community|(?:use-|filter-)?vrf \S+|udp-port \d+)(?!\S)"
)
_ROUTEROS_VERB = r"(?:pr(?:i|in|int)?|ex(?:p|po|por|port)?|add|set|get|find|remove|edit|enable|disable|comment|reset)"

_ACCOUNTS = (
    Rule("ena user", _S, r"\b(?:ena[a-z]{0,3}|user[a-z]{0,4} \S+) <OPTIONS>(?:secr?e?|pass?w?o?r?) <Q><V>"),
    Rule(
        "passw secret",
        _K,
        r"(?<![\w./!-])(?:password|passwd|(?<!ppp )secret) (?!(?:keyboard|publickey)\b)"
        r"(?:(?:peer \S+|md5) (?=\S))?<Q><V>",
        phrase=True,
    ),
    Rule("pass", _S, r"\b(?:password-override|passcode static) <Q><V>"),
    Rule("passw secret", _S, rf"{_WORD}(?:enable|vtp|chap|ftp|client|super) (?:password|secret) <Q><V>"),
    Rule("passw secret", _S, rf"{_WORD}(?:username|local-user|neighbor|peer) \S+ <OPTIONS>(?:password|secret) <Q><V>"),
    Rule(
        "passw secret",
        _S,
        rf"{_WORD}(?!no-|plain-text-|change-|permit-)(?:\w{{1,20}}-){{1,3}}(?:password|secret|passwd) <KEY>",
    ),
    Rule("passw", _S, r"plain-text-password-value <V>"),
    Rule("passw secret", _A, r"\b(?:password|secret) (?:[05-9]|cipher|irreversible-cipher|ciphertext|plaintext) <T>"),
    Rule("phrase", _K, r"\bpass-?phrase <Q><V>"),
    Rule("cipher", _C, r"(?<!ssh )(?<!server )(?<!client )(?<![\w-])(?:irreversible-)?cipher (?!aes|3?des|gcm)<V>"),
    Rule("cipher plain", _C, r"\b(?:ciphertext|plaintext) (?!mtu )<V>"),
    Rule("config", _S, r"\bkey config-key (?:password-encrypt\w*|ascii|\d) <V>", phrase=True),
    Rule("aaa", _S, r"\btest(?: aaa (?:group \S+|server \S+ \S+)|-aaa) \S+ <V>"),
)

_KEYS = (
    Rule(
        "key", _S, r"\b(?:tacacs|radius|ldap)(?:-server|-client coa)? (?:(?:host|server) <..>)?key <Q><V>", phrase=True
    ),
    Rule("key", _S, r"\b(?:server-private|client|server) \S+ <..>(?:pac |server-)key <Q><V>", phrase=True),
    Rule("key", _C, r"\s\d{1,3}(?:\.\d{1,3}){3} key (?!\d+(?:[\s;]|$))<Q><V>"),
    Rule("key", _S, r"\bserver-private <..>key <Q><V>", phrase=True),
    Rule(
        "key",
        _C,
        r"^\s*+(?:[-+] )?(?:pac )?key (?!\d{1,5}\s*(?:[;{]|$)|\d+ (?:--|{|[a-z-]+ \S)|chain )<Q><V>",
        phrase=True,
    ),
    Rule("key", _A, r"(?<![\w-])key [0236-8] (?!--|(?:secret|key-string|algorithm|start-time|prefer|source)\b)<T>"),
    Rule("key", _S, r"\bkey-(?:octet-)?string (?!\(|is )<Q><V>", phrase=True),
    Rule("key", _S, r"\b(?:isakmp|cak|sap|wep|eigrp|hmac|pre-share) key <Q><V>"),
    Rule("key", _S, r"\bpre-?shared?-key (?:(?:address|hostname) <..>key |(?!address |hostname ))<Q>(?:key )?<V>"),
    Rule("key", _S, rf"{_WORD}(?:shared|shared-secret|server|secret|privacy|auth|md5|encryption|api|wrap)-key <KEY>"),
    Rule(
        "key",
        _S,
        r"\b(?:authentication|message-digest)-key(?:id)? (?!key-id )(?!\d+ (?:type|{))(?:\d+ "
        r"(?:authentication-mode )?)?<KEY>",
    ),
    Rule("key", _S, r"\bauthentication-key \d+ (?:type \S+ )?value <V>"),
    Rule("key", _S, r"\bkey-id \d+ (?:key|<ALGORITHM>) <Q><V>"),
    Rule("key", _S, r"\b(?:md5 \d+|authentication(?: mode)?(?: <ALGORITHM>| text)?) key (?!\d+\s*$)<Q><V>"),
    Rule("key", _A, r"\bkey (?:ascii-text|hexadecimal) <V>"),
    Rule("key", _A, r"\bkey \S+ -- text (?:\d )?<V>"),
    Rule("key", _A, r"\bMD5 Authentication: Key (?!None)([^\s,]+)"),
    Rule("key", _S, r"\b(?:hex-key|string-key) (?:(?:inbound|outbound) )?(?:(?:esp|ah) )?<Q><V>"),
    Rule(
        "key",
        _S,
        r"\bsession-key (?:in|out)bound (?:ah \d+|esp \d+ (?:cipher|authenticator)) <V>(?: authenticator <V>)?",
    ),
    Rule("key", _S, r"\bkey \d size \d+bit <Q><V>"),
    Rule("key", _S, r"\bwep key \d+ wep-\d+ <Q><V>"),
    Rule("cak", _S, r"\bcak (?!key )<Q><V>"),
    Rule("pmk", _S, r"\bsap pmk <Q><V>"),
    Rule("psk", _S, r"\b(?:wpa2?-psk|psk set-key|set-key|psk(?= (?:ascii|hex|pass-phrase) )) <Q><V>", phrase=True),
    Rule("token", _C, r"^\s++token (?!bucket\b)<Q><V>\s*+$"),
    Rule("pin", _S, r"\bpin (?:verify (?:auto )?|verification (?:enable|disable) )<V>"),
    Rule("token", _S, r"\b(?:idtoken|(?:registration|auth|access)-token) <V>"),
)

_NEIGHBOURS = (
    Rule("auth", _S, r"\b(?:standby|vrrp|glbp|hsrp)(?: \d+)? authentication (?!md5 |key-chain )<Q><V>"),
    Rule("auth", _S, r"\bauthentication text(?:, string)? (?!key )<V>"),
    Rule("auth", _S, r"\b(?:nhrp authentication|simple-text-auth|text-authentication) <Q><V>"),
    Rule("auth", _S, r"\b(?:auth-type md5-auth|hello-authentication ah-md5|rip authentication string) <Q><V>"),
    Rule("auth", _S, r"\bospf authentication plain-text <Q><V>"),
    Rule("auth", _A, r'^\s*+Authentication ("[^"\n]*")'),
    Rule("auth", _C, r"^\s++authentication (?!<AUTH-SETTING>)(\S++)\s*$"),
    Rule(
        "auth",
        _S,
        r"\bauthentication-mode (?:simple|<ALGORITHM>)(?: (?:usual|nonstandard|key-id|\d{1,5}(?= \S))){0,3} <Q><V>",
    ),
    Rule("auth", _S, r"\b(?:ipsec spi \d+|authentication spi \d+) (?:esp )?<ALGORITHM> (?:no-encrypt )?<Q><V>"),
    Rule("spi", _S, r"\bipsec spi \d+ esp (?:null|(?:aes-cbc \d+|3?des) <Q><V>) <ALGORITHM> <Q><V>"),
    Rule("auth", _S, r"\bauthentication mode hmac-sha-256 <Q><V>"),
    Rule("passw", _S, r"\b(?:isis|area|domain|lsp|hello)[- ]password (?:md5|clear|hmac-md5|text) <Q><V>"),
    Rule("md", _S, r"\bmd5-(?:password|auth(?:entication)?) (?:plain|cipher) \S+ <V>"),
)

_SNMP = (
    Rule("snmp-s", _S, r"\bsnmp-s[a-z]{0,5} com[a-z]{0,5} <V>"),
    Rule("communit", _S, r"\bsnmp-agent community (?!read|write|complexity)<Q><V>"),
    Rule("communit", _A, r"\bsnmp[ /]community[ /](?:set|get|remove|enable|disable) (?![\[*\d]|\S+=)<V>"),
    Rule("communit", _S, r"\bsnmp-server community(?:-map)? (?:(?:[0-27]|clear|encrypted) (?!r[ow]\b))?<V>"),
    Rule("communit", _S, r"\bsnmp-agent community (?:read|write) <Q><V>"),
    Rule("communit", _S, rf"\bsnmp (?:mib )?community(?:-map)? (?!{_ROUTEROS_VERB}\b|\w{{1,2}}\b|\S+=|string )<W>"),
    Rule("communit", _S, r"\b(?:community-name|r[ow]community6?|trap-community|snmp-community(?= \S+\s*$)) <V>"),
    Rule("communit", _A, r"^[-+]?\s*+community (\"[^\"\n]*\"|\S++) (?:{\s*$|authorization |clients )"),
    Rule("communit", _A, r"\bcommunity name \(([^()\s]+)\)"),
    Rule(
        "communit",
        _K,
        r"(?<!set )(?<!match )(?<!apply )(?<!route )(?<!routes )(?<!prefixes )(?<!bgp )"
        r"\b(?:community string|(?:with|use|try|using|bad|invalid|unknown) community) <V>",
    ),
    Rule("communit", _S, r"\bsnmp-server host <..>community <V>"),
    Rule(
        "snmp",
        _S,
        rf"\bsnmp-server host (?:ipv6 )?+\S++(?: {_SNMP_OPTION})*+ (?!v?3\b|source|use-vrf|filter-vrf|port )"
        r"(?:[07] (?!udp-port))?<V>",
    ),
    Rule("communit", _S, r"\bsnmp-server mib community-map <V>"),
    Rule("communit", _C, r"^set community (\S++) (?:authorization|clients|view|client-list-name) "),
    Rule("trap", _S, r"\btrap-group <V>"),
    Rule("rmon", _S, r"\brmon event \d+ (?:log )?trap (?!description |owner )<V>"),
    Rule("securityname", _S, r"\bsecurityname (?!\S+ v3\b)<Q><V>"),
    Rule("snmp", _S, r"\bsnmp(?:-server|v3) user <..>auth <ALGORITHM> (?!auth-pass )<Q><V>"),
    Rule("snmp", _S, rf"\bsnmp(?:-server|v3) user <..>priv (?:encrypted )?+(?:{_CIPHER} )?+(?!priv-pass )<Q><V>"),
    Rule("pass", _S, r"\b(?:auth|priv)-pass <Q><V>"),
    Rule("priv", _S, rf"\bprivacy-mode {_CIPHER} <Q><V>"),
    Rule("model", _A, r"\b(?:user|groupname): ?(\S++)\s++security model: ?v(?:1|2c?)\b"),
    Rule("auth", _A, r"^\s*+\S++ \d++ v(?:1|2c) noauth (?:trap|inform) (\S++)"),
    # Trap receivers on AOS-CX and FastIron, for when a filter has dropped the header.
    Rule("trap inform", _A, r"^\s*+[\w.:-]++ \d++ (?:trap|inform) v(?:1|2c) (\S++)"),
    Rule("v1 v2", _A, r"^\s*+\d++ [\da-f]*+[.:][\da-f.:]++ v(?:1|2c?) \d++ (\S++)\s*+$"),
)

_SHELL = (
    Rule(
        "snmp",
        _A,
        r"\bsnmp(?:bulk)?(?:walk|get|getnext|set|trap|inform|table|status|delta|df|netstat) <..>(?-i:-c)\s*+<V>",
    ),
    *(Rule("snmp", _A, rf"\bsnmp[a-z]{{2,8}} <..>(?-i:-{flag})\s*+<V>") for flag in "AX"),
    Rule("sshpass", _A, r"\bsshpass (?:-[ve] )?(?-i:-p)\s*+<V>"),
    Rule(
        "curl",
        _A,
        r"""\bcurl <..>(?:-[a-z]{0,6}u\s*+|--(?:proxy-)?user[ =])(?:"[^\s:"]*+:([^"]*+)|'[^\s:']*+:([^']*+)"""
        r"""|[^\s:]*+:<V>)""",
    ),
    Rule("mysql maria", _A, r"\b(?:mysql|mariadb)[a-z-]{0,6} <..>(?-i:-p)<V>"),
    Rule("lftp", _A, r"\blftp <..>-u [^\s,]++,<V>"),
    Rule("machine", _A, r"^machine \S++ login \S++ password <V>"),
    Rule("]:", _A, r"^\[[\w.-]++\]:\d++ [^\s:]++:(\S++)$"),  # Postfix's login to a relay
    Rule("ipmitool", _A, r"\bipmitool <..>(?-i:-P)\s*+<V>"),
    Rule("redis", _A, r"\bredis-cli <..>-a <V>"),
    Rule("ldap", _A, r"\bldap[a-z]{3,7} <..>(?-i:-w)\s*+<V>"),
    Rule("login", _A, r"\b(?:docker|podman) login <..>-p <V>"),
    Rule("smbclient", _A, r"\bsmbclient <..>-U\s*+[^\s%]++%<V>"),
    Rule("radtest", _A, r"\bradtest (?:-\w \S+ ){0,3}\S+ <V> \S+ \d+ <V>"),
    Rule("wpa", _A, r"\bwpa_passphrase \S+ <V>"),
    Rule("passw", _A, r"""\becho ["']?[\w.-]++:([^\s"']++)["']?\s*+\|\s*+(?:sudo )?chpasswd"""),
    Rule("sudo", _A, r"\becho <V>\s*+\|\s*+sudo (?-i:-S)"),
    Rule(
        "pass secret token key communit psk",
        _S,
        r"(?<!\S)--(?:\w{1,20}-){0,3}(?:pass(?:word|wd|phrase)?|secret|token|api-?key|community|psk) (?!-)<V>",
    ),
    Rule("pass", _A, r"-pass(?:in|out)? pass:<V>"),
)

_ANY_TEXT = (
    Rule("://", _A, r"://[^\s:/]{0,200}+:(?!\d{1,5}(?:/|$))([^\s\"]{1,200})@(?=[\w\[])"),
    Rule(
        "@",
        _A,
        r"""(?:server|smtp|proxy|relay|relayhost|url)(?: ?[=:] ?| )\\?["']?(?!(?:sips?|mailto|ssh):)[\w.@%+-]{1,80}+:"""
        r"""(?!//)([^\s"]{1,200})@(?=[\w\[$])""",
    ),
    Rule("://", _A, r"://(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]++)"),
    Rule("telegram tgram", _A, r"(?:/bot|tgram://)(\d{6,12}:[\w-]{30,}+)"),
    Rule("auth", _A, r"""\bauthorization\\?["']?\s*+[:=]\s*+\\?["']?(?:bearer|basic|token|apikey) ([^\s"'\\]++)"""),
    Rule("bearer", _K, r"""\bbearer ([\w.~+/=-]{8,}+)"""),
    Rule("cookie", _A, r"""\b(?:set-)?cookie: ([\w.-]++=[^"'\n]*+)"""),
    Rule("auth cred login", _A, r':(?:local|global|set) \w{0,20}(?:auth|creds?|login) \\?"[\w.@-]++:(?!//)([^"\\]++)'),
    Rule("ui_cfg", _A, r'UI_CFG_AUDIT\w++: [^\[]*+\[[^\]]{0,300}(?:secret|password|-key)\] ("[^"]*+") -'),
    Rule("secret", _A, r'("[^"\n]*+"|[^\s";]{1,200}+); ## SECRET-DATA'),
)

# Values that are secret by their form, wherever they stand.
_SHAPES = (
    Rule("$", _A, r"(?<![\w$])(\$(?:1[a-d])\$\S{20,}+)"),
    Rule("$", _A, r"(?<![\w$])(\$(?:[14-9]|14|2[abxy]?|y|sha1|apr1|argon2id?)\$[\w./$+=,-]{6,}+)"),
    Rule("aqb", _A, r"(?-i:\b(AQB[\w+/]{30,}+=*))"),
    Rule("eyj", _A, r"(?-i:(?<![\w-])(eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+))"),
    Rule(
        "sk- ghp_ gho_ ghs_ _pat_ glpat xox hf_",
        _A,
        r"(?-i:(?<![\w-])((?:sk-|gh[pos]_|github_pat_|glpat-|xox[abp]-|hf_)(?=[\w-]{0,60}[A-Z\d])[\w-]{20,}+))",
    ),
    Rule("identity", _A, r'\bidentity[=:]\s*+"?([\da-f]{10}:0:[\da-f]++:\w++)'),  # ZeroTier's, with its private half.
    Rule("akia aiza", _A, r"(?-i:\b(AKIA[A-Z\d]{16}|AIza[\w-]{35})\b)"),
)

RULES = (*_ACCOUNTS, *_KEYS, *_NEIGHBOURS, *_SNMP, *_SHELL, *_ANY_TEXT, *_SHAPES)
