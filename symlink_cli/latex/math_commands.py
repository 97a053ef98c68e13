"""The commands of LaTeX's mathematics: what part each plays, and the character that shows it."""

from __future__ import annotations


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


def _table(pairs: str) -> dict[str, str]:
    words = pairs.split()
    return {"\\" + name: value for name, value in zip(words[::2], words[1::2], strict=True)}


GREEK = _table(
    """alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ vartheta ϑ iota ι kappa κ
    varkappa ϰ lambda λ mu μ nu ν xi ξ pi π varpi ϖ rho ρ varrho ϱ sigma σ varsigma ς tau τ upsilon υ phi ϕ
    varphi φ chi χ psi ψ omega ω digamma ϝ Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Upsilon Υ Phi Φ
    Psi Ψ Omega Ω"""
)
LETTERS = GREEK | _table("ell ℓ hbar ℏ imath ı jmath ȷ aleph ℵ beth ℶ wp ℘ eth ð")
RELATIONS = _table(
    """coloneqq ≔ eqqcolon ≕ equiv ≡ triangleq ≜ doteq ≐ approx ≈ simeq ≃ sim ∼ cong ≅ propto ∝ neq ≠ leq ≤
    geq ≥ ll ≪ gg ≫ lesssim ≲ gtrsim ≳ prec ≺ succ ≻ preceq ⪯ succeq ⪰ in ∈ notin ∉ ni ∋ subset ⊂ supset ⊃
    subseteq ⊆ supseteq ⊇ subsetneq ⊊ to → leftarrow ← leftrightarrow ↔ Rightarrow ⇒ Leftarrow ⇐
    Leftrightarrow ⇔ mapsto ↦ hookrightarrow ↪ twoheadrightarrow ↠ rightleftharpoons ⇌ rightsquigarrow ⇝
    mid ∣ parallel ∥ vdash ⊢ models ⊨ asymp ≍"""
)
OPERATORS = _table(
    """pm ± mp ∓ times × cdot · div ÷ circ ∘ bullet ∙ star ⋆ cup ∪ cap ∩ sqcup ⊔ setminus ∖ wedge ∧ vee ∨
    oplus ⊕ ominus ⊖ otimes ⊗ odot ⊙"""
)
BIG_OPERATORS = _table(
    """sum ∑ prod ∏ coprod ∐ bigcup ⋃ bigcap ⋂ bigsqcup ⨆ bigoplus ⨁ bigotimes ⨂ bigvee ⋁ bigwedge ⋀ int ∫
    iint ∬ iiint ∭ oint ∮"""
)
OPENERS = {"(": "(", "[": "["} | _table("{ { langle ⟨ lfloor ⌊ lceil ⌈ llbracket ⟦")
CLOSERS = {")": ")", "]": "]"} | _table("} } rangle ⟩ rfloor ⌋ rceil ⌉ rrbracket ⟧")
BARS = {"|": "|", "\\|": "‖"}
SIGNS = _table(
    """infty ∞ partial ∂ nabla ∇ forall ∀ exists ∃ neg ¬ emptyset ∅ dots … vdots ⋮ ddots ⋱ prime ′ dagger †
    ddagger ‡ top ⊤ perp ⊥ uparrow ↑ downarrow ↓ angle ∠ triangle △ square □ diamond ⋄ sharp ♯ flat ♭ Re ℜ
    Im ℑ degree ° backslash \\ % % # # & & _ _ $ $"""
)
CHARACTERS = LETTERS | RELATIONS | OPERATORS | BIG_OPERATORS | OPENERS | CLOSERS | BARS | SIGNS

# Functions whose subscript binds a variable, and the other standard ones.
LIMITS = _commands("lim limsup liminf max min sup inf argmax argmin")
FUNCTIONS = LIMITS | _commands(
    """sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth exp log ln lg det dim ker deg arg gcd
    hom Pr mod bmod pmod tr Tr"""
)

# Each accent with its combining character.
ACCENTS = _table(
    """hat \u0302 tilde \u0303 bar \u0304 vec \u20d7 dot \u0307 ddot \u0308 dddot \u20db check \u030c
    breve \u0306 acute \u0301 grave \u0300 mathring \u030a underline \u0332"""
)

# A font is named by the command that the canonical form writes for it.
BOLD = "\\mathbf"
UPRIGHT = "\\mathrm"
TEXT = "\\text"
FONTS = {
    command: font
    for font, names in {
        BOLD: "mathbf bm boldsymbol pmb symbf mathbfit symbfit symbfup textbf bold vb",
        UPRIGHT: "mathrm operatorname mathup symup",
        TEXT: "text textrm textnormal textup textsc textit emph mbox hbox intertext shortintertext",
        "\\mathit": "mathit",
        "\\mathcal": "mathcal symcal",
        "\\mathscr": "mathscr",
        "\\mathbb": "mathbb mathbbm mathds Bbb symbb",
        "\\mathfrak": "mathfrak frak",
        "\\mathsf": "mathsf textsf mathsfit symsf",
        "\\mathtt": "mathtt texttt",
    }.items()
    for command in _commands(names)
}
FONT_SWITCHES = {
    switch: "\\math" + font
    for switch, font in _table("rm rm bf bf boldmath bf it it cal cal sf sf tt tt sc rm").items()
}

# Commands that only change the look of their one argument.
WRAPPERS = _commands(
    """ensuremath mathnormal mathop mathbin mathrel mathord mathopen mathclose mathpunct mathinner smash boxed
    mathclap mathllap mathrlap clap llap rlap substack lefteqn cancel vcenter"""
)
N_ARGUMENTS = {
    **dict.fromkeys(_commands("sqrt underbrace overbrace"), 1),
    **dict.fromkeys(_commands("frac binom overset underset"), 2),
}
SILENT = _commands(
    """displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag enspace thinspace
    space hfill hline relax protect xspace allowbreak displaybreak qedhere strut mathstrut tiny scriptsize
    footnotesize small normalsize large Large normalfont upshape unboldmath nobreak , ; : ! > / -"""
)

ALIASES = (
    {
        "\\" + alias: command if len(command) == 1 else "\\" + command
        for command, aliases in {
            "quad": "qquad",
            "leq": "le leqslant",
            "geq": "ge geqslant",
            "neq": "ne",
            "to": "rightarrow longrightarrow",
            "leftarrow": "gets longleftarrow",
            "Rightarrow": "implies Longrightarrow",
            "Leftrightarrow": "iff Longleftrightarrow",
            "mapsto": "longmapsto",
            "coloneqq": "coloneq colonequals defeq",
            "dots": "ldots cdots dotsc dotsb dotsm dotso hdots",
            "wedge": "land",
            "vee": "lor",
            "neg": "lnot",
            "emptyset": "varnothing",
            "top": "intercal",
            "perp": "bot",
            "dagger": "dag",
            "hbar": "hslash",
            "hat": "widehat",
            "tilde": "widetilde",
            "bar": "overline widebar",
            "check": "widecheck",
            "vec": "overrightarrow",
            "frac": "dfrac tfrac cfrac nicefrac sfrac",
            "binom": "dbinom tbinom",
            "overset": "stackrel",
            "*": "ast",
            ":": "colon vcentcolon",
            "|": "vert lvert rvert",
            "[": "lbrack",
            "]": "rbrack",
            "<": "lt",
            ">": "gt",
        }.items()
        for alias in aliases.split()
    }
    | {"\\lbrace": "\\{", "\\rbrace": "\\}", "\\Vert": "\\|", "\\lVert": "\\|", "\\rVert": "\\|"}
    | {"\\up" + name[1:]: name for name in GREEK}
    | {"\\var" + name[1:]: name for name in GREEK if name[1].isupper()}
    | {character: command for command, character in CHARACTERS.items() if not character.isascii()}
    | {"−": "-", "∗": "*", "′": "'", "’": "'", "\u00b5": "\\mu", "\u2206": "\\Delta", "\u2126": "\\Omega"}
    | {":=": "\\coloneqq", "=:": "\\eqqcolon", "...": "\\dots"}
)
