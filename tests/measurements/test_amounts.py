import random

import pytest

from symlink_cli.latex.delimiters import find_formulas
from symlink_cli.measurements.amounts import find_amounts
from symlink_cli.measurements.records import Magnitude
from symlink_cli.measurements.rendering import render


def amounts(latex):
    return [(a.magnitude(), a.unit) for a in find_amounts(render(latex, find_formulas(latex)))]


@pytest.mark.parametrize(
    ("latex", "value", "unit"),
    [
        (r"\SI{9.81}{\metre\per\second\squared}", 9.81, "m s⁻²"),
        (r"\qty[round-mode=places]{1.5e-3}{\milli\pascal}", 0.0015, "mPa"),
        (r"\SI{1,5}{\kilo\volt}", 1.5, "kV"),
        (r"\SI{12}{widgets}", 12, "widgets"),
        (r"\num{3e8}", 3e8, ""),
        (r"\unit[5]{km}", 5, "km"),
        (r"$3.2\times10^{-4}$~m\,s$^{-1}$", 3.2e-4, "m s⁻¹"),
        (r"$T = 300$~K", 300, "K"),
        (r"$T = 300\,\mathrm{K}$", 300, "K"),
        (r"\[ g = 9.8\ {\rm m/s^2}, \]", 9.8, "m/s²"),
        (r"$10\,\mu$m", 10, "μm"),
        (r"$25^\circ$C", 25, "°C"),
        (r"$1.4\,M_\odot$", 1.4, "M☉"),
        (r"$10^{6}$ W$\cdot$m$^{-3}$", 1e6, "W·m⁻³"),
        (r"12\,000 tonnes", 12000, "tonnes"),
        (r"45\% of them", 45, "%"),
        (r"26~bn\euro/a", 26e9, "€/a"),
        (r"\$5 million per year", 5e6, "$ per year"),
        ("5 cm^3 of it", 5, "cm³"),
        ("at 20 kV and", 20, "kV"),
        ("a 3-day run", 3, "day"),
        ("−4°C", -4, "°C"),
        ("6 × 106 kg s−1", 6e6, "kg s−1"),
        ("twenty-five minutes", 25, "minutes"),
        ("5 m in length", 5, "m"),
        ("7 in all", 7, ""),
        ("~5 nm", 5, "nm"),
    ],
)
def test_a_value_and_its_unit(latex, value, unit):
    assert amounts(latex) == [(Magnitude(value=value), unit)]


@pytest.mark.parametrize(
    ("latex", "magnitude", "unit"),
    [
        (r"$5 \pm 0.2$", Magnitude(value=5, uncertainty=0.2), ""),
        (r"$(1.2 \pm 0.1)\times 10^{3}$~Pa", Magnitude(value=1200, uncertainty=100), "Pa"),
        (r"\SI{1.234(5)}{\gram}", Magnitude(value=1.234, uncertainty=0.005), "g"),
        (r"$2.1^{+0.3}_{-0.1}$ kpc", Magnitude(value=2.1, uncertainty=0.3), "kpc"),
        ("43% ± 4%", Magnitude(value=43, uncertainty=4), "%"),
        (r"\SIrange{10}{20}{\hertz}", Magnitude(low=10, high=20), "Hz"),
        ("10--20 Hz", Magnitude(low=10, high=20), "Hz"),
        ("from -5 °C to -2 °C", Magnitude(low=-5, high=-2), "°C"),
        ("between 2 and 3 million", Magnitude(low=2e6, high=3e6), ""),
        ("less than 2 s", Magnitude(high=2), "s"),
        (r"$p < 0.05$", Magnitude(high=0.05), ""),
        ("8 or more", Magnitude(low=8), ""),
        (r"\SIlist{1;2;3}{\metre}", Magnitude(values=(1, 2, 3)), "m"),
        ("1, 5, 10 μg/L", Magnitude(values=(1, 5, 10)), "μg/L"),
    ],
)
def test_uncertainties_ranges_and_lists(latex, magnitude, unit):
    assert amounts(latex) == [(magnitude, unit)]


@pytest.mark.parametrize(
    "latex",
    [
        "In 2019 and in the 1990s (Smith et al., 2004).",
        r"See Fig.~3, Figure 2A, Table 4, Eq. (12), Section 2.1, \eqref{eq:7} and \cite{a2001}.",
        "It has flaws: 1) it is slow, and 2) it is wrong.",
        "As reported [12, 14] for CO2, H$_2$O, U-235 and 14C.",
        r"Let $2\pi r$, $n-1$, $x^2$, $2m$, $k=1$ and $\frac{1}{2}mv^2$ be given.",
        r"One can see the 3D shape of the 20$^\text{th}$ run in version 1.2.3.",
    ],
)
def test_what_is_no_quantity(latex):
    assert amounts(latex) == []


def test_a_year_does_not_join_the_quantity_after_it():
    assert amounts("In 2020, 5 GW and 1950 K") == [(Magnitude(value=5), "GW"), (Magnitude(value=1950), "K")]


def test_any_text_gives_ordered_amounts_inside_it():
    words = r"1 0 0.5 2e999 10^{999} ^ _ { } $ \SI \num{ \frac \pm \times - – ( ) / m K % € ² ⁻ e , ~ one ſix"
    parts = words.split()
    rng = random.Random(0)
    for _ in range(2000):
        latex = "".join(rng.choices([*parts, " ", " "], k=12))
        rendering = render(latex, find_formulas(latex))
        edge = 0
        for amount in find_amounts(rendering):
            start, end, _ = rendering.phrase(amount.start, amount.end)
            assert edge <= amount.start < amount.end, latex
            assert 0 <= start < end <= len(latex), latex
            assert all(abs(number) < float("inf") for number in amount.magnitude().numbers()), latex
            edge = amount.end
