"""What the reader knows of LaTeX's commands and environments. Names have no backslash.

A signature lists arguments: `s` a star, `o` [optional], `p` (optional), `m` {mandatory}, `g` {optional},
`d` a dimension or number as TeX reads it, and `k` the mandatory argument whose text is kept.
"""

from __future__ import annotations


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


def _signatures(groups: dict[str, str]) -> dict[str, str]:
    return {name: signature for signature, names in groups.items() for name in names.split()}


HEADING_LEVELS = {
    "part": 0,
    "chapter": 1,
    "addchap": 1,
    "section": 2,
    "addsec": 2,
    "subsection": 3,
    "subsubsection": 4,
    "paragraph": 5,
    "subparagraph": 6,
}

# Commands whose text is a paragraph of its own.
CAPTIONS = _signatures(
    {"sok": "caption subcaption tablecaption figcaption topcaption bottomcaption", "smok": "captionof"}
)
FOOTNOTES = _signatures(
    {
        "ook": "footnote footnotetext endnote sidenote marginnote tablefootnote tablecomments tabnote",
        "mk": "tablenotetext",
    }
)

# Commands that vanish with their arguments, bar the one marked `k`, in prose and in mathematics alike.
INVISIBLE = _signatures(
    {
        "": """relax protect delimsize xspace nonumber notag qedhere allowbreak nobreak unskip ignorespaces
            leavevmode displaybreak NoValue BooleanTrue BooleanFalse strut mathstrut @ - / normalcolor
            phantomsection IEEEnonumber IEEEyesnumber IEEEyessubnumber IEEEeqnarraynumspace makeatletter
            makeatother tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge selectfont
            qed hfil ignorespacesafterend frenchspacing nonfrenchspacing long outer protected immediate
            null""",
        "o": "footnotemark linebreak nolinebreak pagebreak nopagebreak allowdisplaybreaks",
        "d": "penalty postdisplaypenalty predisplaypenalty interdisplaylinepenalty spacefactor kern mkern",
        "som": """index vspace color todo missingfigure marginpar glsadd pagecolor cellcolor rowcolor
            arrayrulecolor includegraphics includepdf includesvg includestandalone deleted tikzset""",
        "m": """phantom hphantom vphantom noalign stepcounter refstepcounter tablenotemark tnote
            vadjust special glossary arabic roman Roman alph Alph fnsymbol""",
        "mm": "setlength addtolength setcounter addtocounter settowidth fontsize",
        "omk": "textcolor colorbox",
        "mk": "hyperlink hypertarget href",
        "ok": "hyperref added smash",
        "okm": "replaced",
        "km": "texorpdfstring pdftooltip",
        "kmmm": "mathchoice",
        "k": "lefteqn mathclap mathllap mathrlap shoveleft shoveright",
    }
)

# The same, in prose only.
LAYOUT = _signatures(
    {
        "": """noindent indent centering raggedright raggedleft raggedbottom flushbottom sloppy fussy par
            maketitle tableofcontents listoffigures listoftables listofalgorithms appendix appendices
            frontmatter mainmatter backmatter printindex makeindex makeglossaries makenomenclature bf it em
            rm sf tt sc sl bfseries itshape mdseries upshape slshape scshape rmfamily sffamily ttfamily
            normalfont boldmath unboldmath hline endhead endfirsthead endfoot endlastfoot tableline
            arraybackslash FloatBarrier onecolumn singlespacing onehalfspacing doublespacing linenumbers
            nolinenumbers balance IEEEpeerreviewmaketitle IEEEdisplaynontitleabstractindextext glsresetall
            endgraf samepage RaggedRight Centering justifying acknowledgments acknowledgements !
            enddata DontPrintSemicolon SetAlgoLined SetAlgoNoLine LinesNumbered BlankLine ContinuedFloat
            hrulefill dotfill morecmidrules displaystyle textstyle leanok mathlibok notready nointerlineskip
            listoftodos sloppypar dominitoc minitoc appendixpage widetext narrowtext break today capstart
            printendnotes theendnotes flushleft flushright ExplSyntaxOn ExplSyntaxOff""",
        "o": """toprule midrule bottomrule addlinespace printbibliography printglossary printglossaries
            printnomenclature printunsrtglossary printunsrtglossaries printnoidxglossaries printacronyms
            glsaddall hdashline switchcolumn cormark fnmark""",
        "d": """hbox vbox vtop vskip parindent parskip baselineskip tabcolsep itemsep topsep parsep looseness
            abovedisplayskip belowdisplayskip hangindent hangafter leftskip rightskip arraycolsep
            emergencystretch tolerance hbadness vbadness hfuzz vfuzz clubpenalty widowpenalty hsize raise
            lower fboxsep fboxrule unitlength hrule vrule extrarowheight pdfoutput labelsep labelwidth
            leftmargin rightmargin itemindent listparindent partopsep columnsep
            textwidth textheight topmargin oddsidemargin evensidemargin headheight headsep footskip""",
        "soom": """usepackage RequirePackage documentclass documentstyle LoadClass bibliography nocite
            bibliographystyle addbibresource pagestyle thispagestyle pagenumbering graphicspath hypersetup
            captionsetup sisetup lstset geometry newgeometry theoremstyle usetikzlibrary pgfplotsset setlist
            affil address institute institution email ead thanks date orcid orcidlink correspondingauthor
            altaffiliation altaffilmark cortext corref fnref fntext tnoteref tnotetext thanksref
            authorrunning titlerunning shorttitle shortauthors runningtitle runningauthor journal received
            revised accepted published submitjournal pacs preprint subjclass dedicatory urladdr curraddr
            icmlauthorlist icmlkeywords icmltitlerunning printAffiliationsAndNotice markright
            IEEEauthorblockN IEEEauthorblockA IEEEpubid ccsdesc cline hhline linespread setstretch
            enlargethispage needspace Needspace selectlanguage lstinputlisting verbatiminput VerbatimInput
            epsfig psfig epsfbox epsffile plotone epsscale tablewidth tabletypesize tablenum fancyhead
            fancyfoot fancyhf lhead chead rhead lfoot cfoot rfoot newlength newsavebox usebox tikz addvspace
            fontfamily fontseries fontshape hyphenation includeonly chaptermark sectionmark lean uses proves
            urlstyle bibitem usecounter credit collaboration microtypesetup setglossarystyle bookmark
            savetabu lefthead righthead jelclass columnratio globalcounter script""",
        "soomo": "author affiliation newcounter newmdenv",
        "opm": "cmidrule",
        "p": "ListProperties",
        "omm": """rule markboth numberwithin counterwithin addtocontents pdfbookmark plottwo inputminted
            icmlauthor icmlaffiliation icmlcorrespondingauthor altaffiltext colorlet counterwithout
            icmlsetsymbol mdfdefinestyle crefalias floatname algnewcommand algrenewcommand""",
        "ommm": """SetStartEndCondition SetKwComment addcontentsline definecolor crefname Crefname
            specialrule rowcolors""",
        "k": """emph textbf textit textrm textsf texttt textsc textsl textup textmd textnormal text mbox fbox
            underline uline ul seqsplit hl centerline leftline rightline MakeUppercase MakeLowercase
            uppercase lowercase MakeTextUppercase NoCaseChange colhead tablehead rlap llap nohyphens
            detokenize""",
        "ook": "makebox framebox shortstack makecell thead subfloat subfigure subtable tcbox",
        "ooomk": "parbox",
        "mook": "raisebox scalebox sbox savebox",
        "somk": "rotatebox adjustbox foreignlanguage",
        "smmk": "resizebox multicolumn fcolorbox",
        "omomok": "multirow",
    }
)

# Commands that leave a space in prose.
SPACES = _signatures(
    {
        "": """, ; : > quad qquad enspace enskip thinspace space nobreakspace newline hfill and And sep
            newblock""",
        "sm": "hspace",
        "d": "hskip",
    }
) | {" ": "", "\n": "", "\t": ""}

PARAGRAPH_ENDS = _names(
    "par bye newpage clearpage cleardoublepage smallskip medskip bigskip vfill vfil eject columnbreak"
) | {"\f"}
ROW_ENDS = _names("\\ tabularnewline cr startdata")

# The word that an algorithm's command prints, if it prints one.
ALGORITHM_WORDS = {
    name: word
    for word, names in {
        "": "State STATE Statex EndFor ENDFOR EndIf ENDIF EndWhile ENDWHILE EndFunction EndProcedure "
        "EndLoop ENDLOOP ENDFUNCTION Comment COMMENT tcp tcc Call",
        "Input:": "Require REQUIRE Input INPUT KwIn KwData",
        "Output:": "Ensure ENSURE Output OUTPUT KwOut KwResult",
        "for": "For FOR ForAll FORALL ForEach",
        "to": "KwTo TO",
        "if": "If IF eIf uIf lIf",
        "else if": "ElsIf ELSIF ElseIf uElseIf",
        "else": "Else ELSE lElse",
        "while": "While WHILE",
        "repeat": "Repeat REPEAT Loop LOOP",
        "until": "Until UNTIL",
        "return": "Return RETURN KwRet",
        "function": "Function FUNCTION Procedure",
    }.items()
    for name in names.split()
}
WITHIN_STEP = _names("Comment COMMENT tcp tcc Call TO KwTo Return RETURN")

# Commands that switch from mathematics back to text.
TEXT_IN_MATH = _names(
    "text mbox hbox textrm textit textbf textsf texttt textnormal textup intertext shortintertext"
)
# A macro that stands as the argument of one of these needs braces once it is expanded.
MATH_WRAPPERS = _names(
    """hat widehat bar overline underline tilde widetilde vec dot ddot check breve acute grave mathring sqrt
    mathbf mathrm mathcal mathbb mathsf mathtt mathit mathfrak mathscr boldsymbol bm pmb frac text mbox
    ensuremath operatorname mathop mathbin mathrel mathord"""
)

INLINE_MATH_ENVIRONMENTS = _names("math")
MATH_ENVIRONMENTS = INLINE_MATH_ENVIRONMENTS | _names(
    """equation align alignat xalignat xxalignat flalign eqnarray gather multline displaymath dmath dgroup
    IEEEeqnarray subeqnarray empheq mathpar mathparpagebreakable numcases subnumcases"""
)
VERBATIM_ENVIRONMENTS = _names("verbatim Verbatim BVerbatim lstlisting minted comment alltt pycode CCSXML")
FILE_ENVIRONMENTS = _names("filecontents verbatimwrite VerbatimOut")
INVISIBLE_ENVIRONMENTS = _names(
    """tikzpicture pgfpicture picture pspicture circuitikz tikzcd forest axis thebibliography references
    biblist bibdiv theindex icmlauthorlist authorsinfo graphicalabstract fmffile asy"""
)
TABLES = _signatures(
    {
        "ok": "tabular longtable supertabular xtabular deluxetable tblr longtblr NiceTabular",
        "mok": "tabular* tabularx tabulary xltabular",
        "dok": "tabu longtabu",
        "": "tabbing",
    }
)
FLOATS = _signatures(
    {
        "oo": "figure table sidewaysfigure sidewaystable SCfigure SCtable marginfigure margintable listing",
        "omom": "wrapfigure wraptable",
    }
)
ALGORITHMS = _names("algorithm algorithmic algorithm2e procedure")
LISTS = _signatures(
    {
        "o": """itemize enumerate description compactitem compactenum compactdesc inparaenum asparaenum
            trivlist tablenotes highlights easylist""",
        "mm": "list",
    }
)
THEOREMS = _names(
    """theorem lemma proposition corollary definition remark example proof claim conjecture assumption
    exercise problem axiom notation observation fact hypothesis solution"""
)
# Environments that do not interrupt a sentence.
TRANSPARENT_ENVIRONMENTS = _signatures(
    {
        "": """subequations linenomath linenomath* widetext small footnotesize scriptsize tiny large em sc bf
            it samepage sloppypar linenumbers strip""",
        "o": "fleqn",
        "m": "otherlanguage otherlanguage* spacing",
        "omm": "CJK CJK*",
    }
)
# Arguments of other environments, which otherwise lose only an optional one.
ENVIRONMENT_ARGUMENTS = _signatures(
    {
        "ooom": "minipage subfigure subtable varwidth",
        "om": "multicols paracol adjustbox turn rotate overpic",
        "mm": "adjustwidth",
        "omm": "restatable",
    }
)

# A paper's definitions of these say how they look, which is no concern of a reader of the text.
PROTECTED = (
    _names(
        """begin end item label ref eqref pageref cref Cref autoref cite citep citet citealt citealp url href
        title author maketitle thanks index par emph textbf textit texttt textsc text mbox ensuremath xspace
        mathbf mathrm mathcal mathbb mathit mathsf boldsymbol bm left right frac sqrt input include
        includegraphics bibliography bibitem tableofcontents appendix nomenclature SI si num ce hline
        footnotemark todo newtheorem newcommand renewcommand def let relax \\ , LaTeX TeX
        textsuperscript textsubscript ldots dots"""
    )
    | {" "}
    | HEADING_LEVELS.keys()
    | {"caption", "footnote", "footnotetext"}
)
# Protected names that papers also take for a symbol of their own, as in `\def\si{\sigma}`.
SHORTHANDS = _names("si SI num ce bm part index url title author")
PROTECTED_ENVIRONMENTS = _names(
    """document abstract quote proof itemize enumerate description figure table array cases thebibliography
    equation align gather multline eqnarray subequations displaymath tabular algorithm algorithmic matrix
    pmatrix bmatrix vmatrix"""
)
# Classes and packages implement the commands above, so their definitions of any of them are passed over.
KNOWN = frozenset().union(
    PROTECTED, INVISIBLE, LAYOUT, SPACES, CAPTIONS, FOOTNOTES, ALGORITHM_WORDS, PARAGRAPH_ENDS, "[]()"
)
KNOWN_ENVIRONMENTS = frozenset().union(
    *(PROTECTED_ENVIRONMENTS, MATH_ENVIRONMENTS, INVISIBLE_ENVIRONMENTS, TABLES, FLOATS, LISTS, THEOREMS),
    *(ALGORITHMS, TRANSPARENT_ENVIRONMENTS, ENVIRONMENT_ARGUMENTS),
)
# Local copies of these are not read: they implement the commands that later stages know by name.
STANDARD_PACKAGES = _names(
    "amsmath amssymb amsfonts amsopn amstext amsbsy amstex mathtools bm hyperref siunitx"
)

# A macro that uses one of these draws or measures. Its name says more than its expansion would.
LOW_LEVEL = _names(
    """setbox sbox savebox futurelet afterassignment aftergroup catcode mathpalette ooalign oalign halign
    ialign mathaccent mathchar mathcode mathchardef lccode wd ht dp advance multiply loop foreach
    pgfmathparse pgfkeys"""
)
# The same, where it stands in mathematics: a symbol built from rules and boxes.
DRAWING = _names("hrule vrule rule tikz vbox vcenter raise lower rlap llap fontdimen")
