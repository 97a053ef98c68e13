import pytest

from symlink_cli.measurements.records import Magnitude, Measurement, Phrase
from symlink_cli.measurements.si import with_si
from symlink_cli.measurements.unit_names import SYMBOLS, WORDS


def si(unit, sentence="", **magnitude):
    magnitude = Magnitude(**(magnitude or {"value": 2}))
    return with_si(
        Measurement(quantity=Phrase(0, 1, "2"), unit=unit, magnitude=magnitude, sentence=sentence)
    ).si


@pytest.mark.parametrize(
    ("unit", "value", "base"),
    [
        ("cm³", 2e-6, "m³"),
        ("cm3", 2e-6, "m³"),
        ("mPa", 0.002, "kg/m/s²"),
        ("MPa", 2e6, "kg/m/s²"),
        ("km s−1", 2000, "m/s"),
        ("kJ/(kg K)", 2000, "m²/K/s²"),
        ("mm per second", 0.002, "m/s"),
        ("°C", 275.15, "K"),
        ("°C/s", 2, "K/s"),
        ("%", 0.02, "1"),
    ],
)
def test_conversion(unit, value, base):
    assert si(unit) == (Magnitude(value=value), base)


@pytest.mark.parametrize(
    "unit", ["M", "ms⁻¹", "W/m K", "Mpc/h", "MWh_th", "stems/ha", "€", "widgets", "months"]
)
def test_a_doubtful_unit_is_not_converted(unit):
    assert si(unit) is None


def test_a_temperature_difference_gets_no_offset():
    assert si("°C", "It warmed by 2 °C.") is None
    assert si("°C", value=20, uncertainty=1).magnitude == Magnitude(value=293.15, uncertainty=1)


def test_pint_knows_every_name():
    assert [unit for unit, name in (SYMBOLS | WORDS).items() if name and si(unit) is None] == []
