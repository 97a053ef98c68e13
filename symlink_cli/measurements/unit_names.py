"""The units that are recognised without a model, each with its name in pint; "" where that is in doubt."""

from __future__ import annotations


def _table(pairs: str) -> dict[str, str]:
    return {key: name for key, _, name in (pair.partition("=") for pair in pairs.split())}


PREFIXES = _table(
    """f=femto p=pico n=nano μ=micro m=milli c=centi d=deci h=hecto k=kilo M=mega
    G=giga T=tera P=peta E=exa"""
)
# A symbol, its name, and the prefixes that are met with it. Any prefix on any symbol would spell words.
_PREFIXED = (
    ("m", "meter", "fpnμmcdk"),
    ("g", "gram", "pnμmkMGTP"),
    ("s", "second", "fpnμm"),
    ("A", "ampere", "pnμmkM"),
    ("K", "kelvin", "nμmM"),
    ("mol", "mole", "pnμmk"),
    ("Hz", "hertz", "nμmkMGT"),
    ("N", "newton", "pnμmkM"),
    ("Pa", "pascal", "μmhkMGT"),
    ("J", "joule", "fpnμmkMGTPE"),
    ("W", "watt", "pnμmkMGTP"),
    ("Wh", "watt_hour", "mkMGTP"),
    ("Ah", "ampere_hour", "m"),
    ("VA", "volt_ampere", "kMG"),
    ("V", "volt", "nμmkM"),
    ("Ω", "ohm", "μmkMG"),
    ("S", "siemens", "nμm"),
    ("T", "tesla", "pnμm"),
    ("H", "henry", "nμm"),
    ("F", "farad", "fpnμm"),
    ("C", "coulomb", "pnμm"),
    ("M", "molar", "pnμm"),
    ("L", "liter", "nμmd"),
    ("l", "liter", "nμmd"),
    ("eV", "electron_volt", "μmkMGTP"),
    ("bar", "bar", "nμmk"),
    ("rad", "radian", "μmk"),
    ("t", "metric_ton", "MG"),
    ("pc", "parsec", "kMG"),
    ("yr", "year", "kMG"),
    ("cal", "calorie", "k"),
    ("Da", "dalton", "k"),
    ("Bq", "becquerel", "kMG"),
    ("Gy", "gray", "mk"),
    ("Sv", "sievert", "μm"),
    ("Torr", "torr", "m"),
    ("Gal", "galileo", "μm"),
)
SYMBOLS = {
    prefix + symbol: PREFIXES.get(prefix, "") + name
    for symbol, name, prefixes in _PREFIXED
    for prefix in ("", *prefixes)
} | _table(
    """%=percent ‰=permille °=degree °C=degree_Celsius °F=degree_Fahrenheit °K=kelvin deg=degree Å=angstrom
    min=minute mins=minute h=hour hr=hour hrs=hour sec=second d=day yrs=year a=year y=year ka=kiloyear
    Ma=megayear Ga=gigayear ha=hectare atm=standard_atmosphere psi=psi mmHg=mmHg AU=astronomical_unit
    au=astronomical_unit ly=light_year erg=erg ft=foot lb=pound lbs=pound mph=mile_per_hour
    rpm=revolutions_per_minute sr=steradian Wb=weber cd=candela lm=lumen lx=lux arcsec=arcsecond
    arcmin=arcminute mas=milliarcsecond ppm=ppm Nm=newton*meter Ωm=ohm*meter C F M H S G U Sv Gy ppb ppt
    ppmv pcm dB dBm dex mag Jy mJy μJy bp kb Mb kB KB MB GB TB KiB MiB GiB bps kbps Mbps Gbps fps px pp
    wt% wt.% at% at.% vol% vol.% mol% °N °S °E °W M☉ R☉ L☉ M⊕ R⊕ kt mBar=millibar krpm Mtoe p.u. € $ £ ¥
    EUR USD GBP CHF"""
)
# Written out, these may take a plural s, and those of the first table a prefix.
_METRIC_WORDS = _table(
    """meter=meter metre=meter gram=gram second=second ampere=ampere kelvin=kelvin mole=mole hertz=hertz
    newton=newton pascal=pascal joule=joule watt=watt volt=volt ohm=ohm tesla=tesla liter=liter litre=liter
    tonne=metric_ton parsec=parsec radian=radian byte bit ton"""
)
_WORDS = _table(
    """minute=minute hour=hour day=day week=week year=year month decade century centuries percent=percent
    degree micron=micrometer angstrom=angstrom inch=inch inches=inch foot=foot feet=foot mile=mile
    hectare=hectare knot=knot pixel euro dollar cent fold"""
)
WORDS = {
    word + plural: name
    for word, name in (
        _WORDS
        | _METRIC_WORDS
        | {p + word: name and p + name for word, name in _METRIC_WORDS.items() for p in PREFIXES.values()}
    ).items()
    for plural in ("", "s")
}
