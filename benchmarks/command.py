"""What every benchmark's command shares: the scale option and the table it prints."""

import argparse
from collections.abc import Iterable, Sequence


def scaled_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--scale", type=share, default=1.0, help="a share of the full size, such as 0.1")
    return parser


def share(text: str) -> float:
    if not 0 < (value := float(text)) <= 1:
        raise argparse.ArgumentTypeError("give a number above 0 and up to 1")
    return value


def scaled(full: int, scale: float, *, least: int = 1) -> int:
    return max(round(full * scale), least)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
