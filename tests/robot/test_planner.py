import math
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

import farman
from farman.robot.limits import Limits
from farman.robot.steps import Goto, Move, Pose, Stop, Turn

model = cache(lambda code: farman.load(f"robot-{code}"))
STOP = Stop()


def plan(code, text, **options):
    return farman.plan(model(code), text, **options)


def move(metres, speed=0.2):
    return Move(metres, speed)


def left(degrees=90, speed=None):
    return Turn(math.radians(degrees), speed)


def right(degrees=90, speed=None):
    return left(-degrees, speed)


def shown(steps):
    return [step.to_dict() for step in steps]


PLANS = [
    ("es", "avanza dos metros y medio y luego gira a la derecha", [move(2.5), right()]),
    ("es", "gira treinta y cinco grados y avanza treinta y cinco centímetros", [left(35), move(0.35)]),
    ("es", "avanza dos metros y media vuelta", [move(2), left(180)]),
    ("es", "avanza dos metros y para", [move(2), STOP]),
    ("es", "para y gira a la derecha", [STOP, right()]),
    ("es", "ve para adelante", [move(0.25)]),
    ("es", "ve para, adelante", [move(0.25)]),
    ("es", "Avanza, dos metros. Y luego, gira, a la derecha.", [move(2), right()]),
    ("es", "avanza dos metros gira a la derecha retrocede un metro", [move(2), right(), move(-1)]),
    ("es", "adelante 2 m, derecha 90, adelante 1 m", [move(2), right(), move(1)]),
    ("es", "gira a la izquierda y luego a la derecha", [left(), right()]),
    ("es", "quiero que avances un metro y gires a la izquierda", [move(1), left()]),
    ("es", "¿Puedes avanzar dos metros, porfa? 🙏", [move(2)]),
    ("es", "avanza a 0,5 m/s durante cuatro segundos", [move(2, 0.5)]),
    ("es", "retrocede treinta segundos", [move(-6)]),
    ("es", "avanza despacio durante diez segundos", [move(1, 0.1)]),
    ("es", "recorre tres metros en diez segundos", [move(3, 0.3)]),
    ("es", "avanza un metro, y rápido", [move(1, 0.4)]),
    ("es", "gira y despacio avanza un metro", [left(), move(1, 0.1)]),
    ("es", "gira lentamente a la derecha", [right(speed=0.25)]),
    ("es", "gira -90 grados", [right()]),
    ("es", "date la vuelta", [left(180)]),
    ("es", "da la vuelta a la derecha", [right()]),
    ("es", "da dos vueltas a la derecha", [right(720)]),
    ("es", "ve al punto (-2, 3) y regresa al origen", [Goto(-2, 3), Goto(0, 0)]),
    ("es", "ve al punto 2, 3", [Goto(2, 3)]),
    ("es", "carrito muévete lentamente por la calle", [move(0.25, 0.1)]),
    ("es", "robot gira treinta y cinco grados", [left(35)]),
    ("es", "date vuelta", [left(180)]),
    ("es", "date vuelta a la derecha", [right()]),
    ("es", "mmm gira a la eh derecha", [right()]),
    ("es", "avanza un metro, eh, gira a la derecha", [move(1), right()]),
    ("es", "avanza un metro y este avanza un metro", [move(1), move(1)]),
    ("es", "avanza un metro con veinte centímetros pero despacio", [move(1.2, 0.1)]),
    ("es", "avanza un metro, después giras a la derecha", [move(1), right()]),
    ("es", "después de avanzar dos metros gira a la derecha", [move(2), right()]),
    ("es", "gira a la derecha después de avanzar dos metros", [move(2), right()]),
    ("es", "antes de girar a la derecha, avanza dos metros", [move(2), right()]),
    ("es", "avanza dos metros y regresa un metro", [move(2), move(-1)]),
    ("es", "gira otros 20 grados a la derecha", [right(20)]),
    ("es", "gira a la derecha y luego de frente dos metros", [right(), move(2)]),
    ("es", "ve al punto cuatro, menos uno", [Goto(4, -1)]),
    ("es", "vuelve a (0, 0)", [Goto(0, 0)]),
    ("es", "gira por la derecha", [right()]),
    ("es", "¿qué tal si avanzas un metro?", [move(1)]),
    ("nah", "tepostle xi nemi cayolic ipan octle", [move(0.25, 0.1)]),
    ("nah", "tepoztle xi mollini ipan opochmaitl", [left()]),
    ("nah", "quetzilnenemi", [move(0.25, 0.1)]),
    ("nah", "xi nemi ōme metros", [move(2)]),
    ("nah", "xinemi ome metros", [move(2)]),
    ("nah", "ximomalacacho cempohualli huan caxtolli grados huan xinehnemi ce metro", [left(35), move(1)]),
    ("nah", "ximomalakacho sempoali wan kaxtoli grados ika nemajtli", [right(35)]),
    ("nah", "ximocuepa ome metros huan teipan ximocuepa ica arrebez", [move(-2), left()]),
    ("en", "go forward 2 meters turn left go back 1 meter", [move(2), left(), move(-1)]),
    ("en", "turn left, move for 5 seconds", [left(), move(1)]),
    ("en", "Turn right, slowly move forward a meter", [right(), move(1, 0.1)]),
    ("en", "take a left then make a 180 degree turn", [left(), left(180)]),
    ("en", "go ahead and turn right now", [right()]),
    ("en", "back up a meter right now", [move(-1)]),
    ("en", "turn left right away", [left()]),
    ("en", "go forward a meter turn right now", [move(1), right()]),
    ("en", "go forward two meters before turning left", [move(2), left()]),
    ("en", "turn left after you go forward two meters", [move(2), left()]),
    ("en", "go back two more feet", [move(-0.6096)]),
    ("en", "great, turn right at a 60 degree angle", [right(60)]),
    ("es", "da una vuelta de 90 grados a la derecha", [right()]),
    ("en", "do a 360", [left(360)]),
    ("en", "turn around again", [left(180)]),
    ("en", "turn right for 2 seconds", [Turn(-1)]),
    ("en", "would you mind backing up three feet?", [move(-0.9144)]),
    ("fa", "دو متر و نیم برو جلو و بعد بپیچ به راست", [move(2.5), right()]),
    ("fa", "دو متر جلو برو، نود درجه به چپ بچرخ، یک متر عقب برو", [move(2), left(), move(-1)]),
    ("fa", "دور بزن", [left(180)]),
    ("fa", "به سمت راست دور بزن", [right()]),
    ("fa", "نه متر برو جلو", [move(9)]),
    ("fa", "میشه ۲٫۵ متر بری عقب؟", [move(-2.5)]),
]


@pytest.mark.parametrize(("code", "text", "steps"), PLANS)
def test_plans(code, text, steps):
    made = plan(code, text)
    assert made.refused is None
    assert shown(made.steps) == shown(steps)


@pytest.mark.parametrize(
    ("code", "text", "named"),
    [
        ("es", "", "no command"),
        ("es", "robot, por favor", "no command"),
        ("es", "no avances", "'no' is a negation"),
        ("es", "avanza un metro y no gires", "'no' is a negation"),
        ("nah", "amo xinehnemi", "'amo' is a negation"),
        ("nah", "axcanah ximomalacacho", "'axcanah' is a negation"),
        ("nah", "axxinehnemi", "'axxinehnemi' is a negation"),
        ("en", "don’t turn", "is a negation"),
        ("fa", "نه، برو جلو", "'نه' is a negation"),
        ("fa", "جلو نرو", "'نرو' is a negation"),
        ("es", "n avances", "'n' is not understood"),
        ("es", "gira a la drecha", "'drecha' is not understood here (did you mean 'derecha'?)"),
        ("es", "avanza un metro y canta", "'canta'"),
        ("es", "avanza a la calle", "'calle'"),
        ("es", "avanza hasta la pared", "'hasta'"),
        ("es", "después de 5 segundos avanza", "'después de' sets a condition"),
        ("es", "avanza en 5 segundos", "delay"),
        ("en", "turn right in 2 meters", "'2 meters'"),
        ("es", "¿avanza dos metros?", "question"),
        ("es", "¿puedes avanzar?", "'puedes'"),
        ("es", "el robot avanza dos metros", "'el'"),
        ("es", "avancé dos metros", "'avancé' is a remark"),
        ("en", "turning left", "'turning'"),
        ("nah", "tepoztle tzinquiza ce metro", "'tzinquiza'"),
        ("nah", "tinehnemi ome metros", "'tinehnemi'"),
        ("es", "inicio", "'inicio'"),
        pytest.param("es", "avanza 1 cm y " * 51, "200 words", id="long"),
        ("es", "quiero caminar", "'quiero'"),
        ("en", "five seconds left", "'five seconds'"),
        ("en", "good turn", "'good turn'"),
        ("fa", "پنج ثانیه دیگه برو جلو", "delay"),
        ("es", "gira ➡️", "'➡'"),
        ("es", "avanza ,5 metros", "',5'"),
        ("es", "avanza dos", "'dos' has no unit"),
        ("es", "gira 2", "'2' has no unit"),
        ("es", "avanza dos pasos", "'pasos'"),
        ("es", "avanza unos dos, tres metros", "'dos'"),
        ("es", "avanza -2 metros", "'-2 metros'"),
        ("es", "avanza a 0 m/s", "'0 m/s'"),
        ("es", "gira un poco a la derecha", "'un poco'"),
        ("es", "dos metros", "'dos metros'"),
        ("es", "treinta grados", "'treinta grados'"),
        ("es", "avanza dos metros a la derecha", "'derecha'"),
        ("es", "avanza dos metros tres metros", "'dos metros' and 'tres metros'"),
        ("es", "avanza hacia atrás", "'avanza' and 'atrás'"),
        ("es", "gira a la izquierda a la derecha", "'izquierda' and 'derecha'"),
        ("es", "gira a la izquierda -90 grados", "'-90 grados'"),
        ("es", "avanza despacio a 1 m/s", "'despacio' and '1 m/s'"),
        ("es", "avanza un metro a 0,5 m/s durante diez segundos", "'diez segundos'"),
        ("es", "avanza, dos metros, retrocede", "unclear"),
        ("en", "Right, go forward two meters", "'Right'"),
        ("en", "go forward and left", "'left'"),
        ("en", "move ahead, go forward two meters", "'go'"),
        ("en", "turn right, go forward first", "'first'"),
        ("en", "go forward two meters and", "'and'"),
        ("en", "go forward two meters, wait", "'wait'"),
        ("en", "turn left, uh, turn right", "correction"),
        ("es", "avanza dos metros, bueno, avanza tres metros", "correction"),
        ("es", "avanza dos metros avanza dos metros", "said twice"),
        ("en", "right then, back up a metre", "'right'"),
        ("en", "go on then turn left", "'go on'"),
        ("en", "turn left and again", "'again'"),
        ("en", "turn right 30 degrees then turn another 20 degrees", "give the side"),
        ("en", "turn ten more degrees", "give the side"),
        ("es", "vuelve a girar", "give the side"),
        ("fa", "بیست درجه دیگه بچرخ", "give the side"),
        ("es", "retrocede un metro y continúa dos metros más", "give the direction"),
        ("es", "avanza dos metros y regresa", "all the way"),
        ("en", "go forward two meters and come back", "all the way"),
        ("nah", "xinehnemi ome metros huan ximocuepa", "all the way"),
        ("es", "gira 180 grados y regresa dos metros", "half turn"),
        ("en", "turn around and go back two meters", "half turn"),
        ("en", "after going forward two meters", "'after'"),
        ("en", "go forward two meters after turn left", "'after'"),
        ("en", "stop before turning left", "'before'"),
        ("en", "go back a meter, after turning left, go forward a meter", "'after'"),
        ("en", "turn left and wait and then go forward a meter", "delay"),
        ("en", "go forward in a bit", "delay"),
        ("es", "un segundo, avanza", "delay"),
        ("es", "a los cinco segundos avanza", "'a los'"),
        ("fa", "بعد پنج ثانیه برو جلو", "delay"),
        ("en", "go about two three", "'two' and 'three'"),
        ("en", "nice left turn", "'nice left turn'"),
        ("en", "on your left", "'on'"),
        ("en", "drive on the left", "'drive on the left'"),
        ("en", "turn next left", "'next left'"),
        ("es", "sigue por la derecha", "'por'"),
        ("es", "mueve la mano derecha", "'mano'"),
        ("es", "¡qué giro!", "remark"),
        ("es", "avanza 1\udcbd metros", "UTF-8"),
        ("es", "avanza 1\ufffd metros", "UTF-8"),
        ("es", "avanza once metros", "limit of 10 m"),
        ("es", "avanza 8 m, retrocede 8 m y avanza 8 m", "limit of 20 m"),
        ("es", "avanza cinco metros a 1 cm/s", "limit of 120 s"),
        ("es", "avanza a 2 m/s", "limit of 1 m/s"),
        ("es", "avanza cinco metros en dos segundos", "limit of 1 m/s"),
        ("es", "gira 721 grados", "limit of 720 degrees"),
        ("es", "ve al punto (9, 9)", "limit of 10 m"),
    ],
)
def test_refusals_say_why(code, text, named):
    made = plan(code, text)
    assert not made.moves
    assert made.assumed == []
    assert named in made.refused


@pytest.mark.parametrize(
    ("code", "text"),
    [("es", "para"), ("es", "deja de girar"), ("es", "para de, girar"), ("en", "stop turning"), ("nah", "xi moquetza")],
)
def test_stops(code, text):
    made = plan(code, text)
    assert (made.steps, made.refused) == ([STOP], None)


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("es", "dtente"),
        ("es", "no, no, para"),
        ("es", "\ufffdalto!"),
        ("es", "¡Para! Adelante"),
        ("es", "por el amor de dios y de todos los santos detente"),
        ("es", "avanza, ¡para!"),
        ("en", "stop forward motion"),
        ("en", "stop in two meters"),
    ],
)
def test_a_stop_holds_whatever_else_is_said(code, text):
    assert plan(code, text).steps == [STOP]


def test_a_preposition_is_no_stop():
    assert plan("es", "ve para la cocina").steps == []


def test_each_default_is_listed():
    assert plan("es", "gira 30 grados a la derecha y avanza un metro").assumed == []
    assert plan("es", "gira y luego avanza").assumed == [
        "no angle given: 90 degrees",
        "no side given: left",
        "no distance given: one short step of 0.25 m",
    ]


@pytest.mark.parametrize(("intent", "named"), [(None, "not sure"), ("backward", "the model reads backward")])
def test_the_model_must_agree_on_every_part(monkeypatch, intent, named):
    parser = farman.load("robot-es")
    parse_batch = parser.parse_batch

    def doubting(texts, threshold=None):
        parses = parse_batch(texts, threshold)
        for parse in parses:
            parse.intent = intent if parse.text == "avanza un metro" else parse.intent
        return parses

    monkeypatch.setattr(parser, "parse_batch", doubting)
    made = farman.plan(parser, "gira a la derecha y avanza un metro")
    assert made.steps == []
    assert named in made.refused


def test_a_goto_is_checked_from_the_current_pose():
    assert plan("es", "ve al punto (12, 0)", pose=Pose(8, 0, 0)).steps == [Goto(12, 0)]
    assert "limit" in plan("es", "ve al punto (0, 0)", pose=Pose(11, 0, 0)).refused


def test_limits_set_the_defaults():
    limits = Limits(speed_m_s=0.3, max_speed_m_s=0.5, short_step_m=0.1)
    assert plan("es", "avanza", limits=limits).steps == [Move(0.1, 0.3)]
    assert plan("es", "avanza rápido", limits=limits).steps == [Move(0.1, 0.5)]


def test_the_designs_output():
    assert plan("es", "retrocede medio metro y gira a la derecha").to_dict() == {
        "text": "retrocede medio metro y gira a la derecha",
        "refused": None,
        "steps": [{"action": "move", "distance_m": -0.5, "speed_m_s": 0.2}, {"action": "turn", "angle_rad": -1.5708}],
        "assumed": ["no angle given: 90 degrees"],
    }


@given(st.sampled_from(PLANS), st.data())
def test_a_strange_word_anywhere_keeps_the_robot_still(case, data):
    code, text, _ = case
    words = text.split()
    words.insert(data.draw(st.integers(0, len(words))), "zorblat")
    assert not plan(code, " ".join(words)).moves


PIECES = "avanza atrás gira derecha para y luego a la dos metros 90 grados 0 -3 s m/s en ( ) , ? despacio media vuelta"


@given(st.lists(st.sampled_from([*PIECES.split(), "9" * 400, "un poco", "origen"]), max_size=8))
def test_any_jumble_gives_a_plan_within_the_limits_or_a_reason(pieces):
    made = plan("es", " ".join(pieces))
    assert Limits().breach(made.steps, Pose()) is None
    assert not made.moves if made.refused else made.steps


def test_threads_share_a_model():
    texts = [text for code, text, _ in PLANS if code == "es"]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda text: plan("es", text), texts)) == [plan("es", text) for text in texts]
