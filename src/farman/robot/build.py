"""Rebuilding the built-in models from their corpora: `python -m farman.robot.build`."""

from farman.data.reading import read
from farman.robot.builtin import CORPORA, LANGUAGES, MODELS
from farman.runtime.parser import Parser
from farman.training.train import train

# What the web page offers to try. The last of each is refused.
EXAMPLES = {
    "es": [
        "avanza dos metros y medio y luego gira a la derecha",
        "retrocede despacio cincuenta centímetros",
        "gira treinta y cinco grados a la izquierda",
        "avanza a 0,5 m/s durante tres segundos",
        "ve al punto (2, -1)",
        "detente",
        "avanza hasta la pared",
    ],
    "nah": [
        "xinehnemi ome metros huan teipan ximomalacacho ica nemahtli",
        "xitzinquiza yolic tlahco metro",
        "xi mollini cempohualli huan caxtolli grados ipan opochmaitl",
        "xi nemi ipan macuilli segundos",
        "xiyauh campa (2, -1)",
        "ximoquetza",
        "amo xinehnemi",
    ],
    "en": [
        "go forward two and a half meters, then turn right",
        "back up slowly fifty centimeters",
        "turn thirty-five degrees to the left",
        "drive at 0.5 m/s for three seconds",
        "go to (2, -1)",
        "stop",
        "go forward until you hit the wall",
    ],
    "fa": [
        "دو متر و نیم برو جلو و بعد بپیچ به راست",
        "آهسته پنجاه سانتی‌متر برو عقب",
        "سی و پنج درجه به چپ بچرخ",
        "سه ثانیه با سرعت نیم متر بر ثانیه جلو برو",
        "برو به نقطه (2, 1)",
        "بایست",
        "تا دیوار برو جلو",
    ],
}


def train_builtin(code: str) -> Parser:
    parser = train(read(CORPORA / code / "train.csv"), language=code)
    parser.info["examples"] = EXAMPLES[code]
    return parser


if __name__ == "__main__":
    for code in LANGUAGES:
        path = MODELS[f"robot-{code}"]
        train_builtin(code).save(path)
        print(f"{path.name}: {path.stat().st_size / 1000:.0f} kB")
