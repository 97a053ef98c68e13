import pytest

from symlink_cli.latex.siunitx import SIUNITX, siunitx_math


@pytest.mark.parametrize(
    ("latex", "math"),
    [
        (r"\SI{9.8}{\metre\per\second\squared}", r"9.8\,\mathrm{m\,s^{-2}}"),
        (r"\qty[mode=text]{1.5e-3}{\kilo\gram\per\cubic\metre}", r"1.5\times 10^{-3}\,\mathrm{kg\,m^{-3}}"),
        (r"\SIrange{3}{7.5}{\km}", r"3\text{–}7.5\,\mathrm{km}"),
        (r"\SI{5+-1}{\percent}", r"5\pm 1\,\mathrm{\%}"),
        (r"\si{kg.m/s^{2}}", r"\mathrm{kg\,m/s^{2}}"),
        (r"\unit{M_\odot\per\year}", r"\mathrm{M_\odot\,yr^{-1}}"),
        (r"\si{\kelvin\tothe{4}}", r"\mathrm{K^{4}}"),
        (r"\num{e5}", "10^{5}"),
        (r"\ang{12;30}", r"12\text{°}30\text{′}"),
        (r"\SI{20}{}", "20"),
        (r"\sin{x} \number{2}", r"\sin{x} \number{2}"),
    ],
)
def test_numbers_and_units_become_ordinary_mathematics(latex, math):
    assert SIUNITX.sub(siunitx_math, latex) == math
