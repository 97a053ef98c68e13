"""How the symbol models read LaTeX commands. Trained weights depend on these tables."""


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho varsigma sigma "
    "tau upsilon phi chi psi omega"
)
GREEK = {name: chr(ord("α") + index) for index, name in enumerate(_GREEK.split())}

WORDS = {
    **GREEK,
    **{name.capitalize(): letter.upper() for name, letter in GREEK.items()},
    **{prefix + name: letter for name, letter in GREEK.items() for prefix in ("var", "up")},
    **{"var" + name.capitalize(): letter.upper() for name, letter in GREEK.items()},
    **dict.fromkeys(("le", "leq", "leqslant", "lesssim", "ll"), "≤"),
    **dict.fromkeys(("ge", "geq", "geqslant", "gtrsim", "gg"), "≥"),
    **dict.fromkeys(("to", "rightarrow", "longrightarrow", "mapsto"), "→"),
    **dict.fromkeys(("gets", "leftarrow"), "←"),
    **dict.fromkeys(("equiv", "coloneqq", "triangleq", "doteq", "defeq"), "≡"),
    **dict.fromkeys(("approx", "simeq", "cong"), "≈"),
    **dict.fromkeys(("subset", "subseteq"), "⊆"),
    **dict.fromkeys(("dots", "ldots", "cdots", "dotsc", "dotsb"), "…"),
    **dict.fromkeys(("|", "mid", "vert", "lvert", "rvert", "Vert", "lVert", "rVert"), "|"),
    **dict.fromkeys(("frac", "dfrac", "tfrac"), "fraction"),
    **dict.fromkeys(("\\", "newline"), ";"),
    "in": "∈",
    "times": "×",
    "cdot": "·",
    "pm": "±",
    "infty": "∞",
    "partial": "∂",
    "nabla": "∇",
    "langle": "⟨",
    "rangle": "⟩",
    "cup": "∪",
    "cap": "∩",
    "sim": "~",
    "prime": "'",
    "ast": "*",
    "lbrace": "{",
    "rbrace": "}",
    "colon": ":",
    "ell": "l",
    "hbar": "h",
    "circ": "°",
    "sqrt": "√",
    "int": "integral",
    "prod": "product",
    "forall": "all",
    "neq": "not",
    "ne": "not",
    "item": "•",
}

UPRIGHT = _names("mathrm text textrm rm mbox hbox operatorname textnormal textup mathop")
# Fonts and accents, which belong to the token after them.
PREFIXES = UPRIGHT | _names(
    "mathbf bm bf boldsymbol boldmath pmb mathcal cal mathbb mathbbm Bbb mathscr mathfrak mathsf sf "
    "mathtt tt mathit it mathds textbf textit textsf texttt textsc hat widehat tilde widetilde bar "
    "overline underline vec overrightarrow dot ddot check breve mathring"
)
SILENT = _names(
    ", ; : ! / - ( ) [ ] ' ` \" ^ ~ quad qquad left right big Big bigg Bigg bigl bigr Bigl Bigr biggl "
    "biggr middle displaystyle textstyle scriptstyle limits nolimits nonumber notag ensuremath emph em "
    "noindent centering hline toprule midrule bottomrule small footnotesize large medskip smallskip "
    "bigskip par xspace protect caption footnote"
)
# Patterns for the commands whose argument is a key, not text.
OPAQUE = "cite[a-z]{0,6}|[a-zC]{0,4}ref|label|begin|end|includegraphics|[hv]space|url|tag|index"
SPLIT_IN_CORPUS = (
    "centering|item|right|left|caption|noindent|nonumber|text (?:bf|it)|text[a-z]{0,2}|emph|bf|em"
)
