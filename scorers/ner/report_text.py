"""The two reports of conlleval, to the byte."""

from collections.abc import Mapping

Metrics = Mapping[str, float]


def text_report(metrics: Metrics, types: Mapping[str, Metrics], encoding: str = "utf_8") -> bytes:
    def figures(m: Metrics) -> bytes:
        return b"precision: %6.2f%%; recall: %6.2f%%; FB1: %6.2f" % (m["precision"], m["recall"], m["f1"])

    counts = tuple(metrics[name] for name in ("tokens", "gold", "found", "correct"))
    lines = [
        b"processed %d tokens with %d phrases; found: %d phrases; correct: %d." % counts,
        b"accuracy: %6.2f%%; %s" % (metrics["accuracy"], figures(metrics)),
        *(b"%17s: %s  %d" % (name, figures(m), m["found"]) for name, m in _in_byte_order(types, encoding)),
    ]
    return b"\n".join(lines) + b"\n"


def latex_report(metrics: Metrics, types: Mapping[str, Metrics], encoding: str = "utf_8") -> bytes:
    def row(name: bytes, m: Metrics) -> bytes:
        return b"\n%-7s &  %6.2f\\%% & %6.2f\\%% & %6.2f \\\\" % (name, m["precision"], m["recall"], m["f1"])

    header = b"        & Precision &  Recall  & F$_{\\beta=1} \\\\\\hline"
    rows = b"".join(row(name, m) for name, m in _in_byte_order(types, encoding))
    return header + rows + b"\\hline" + row(b"Overall", metrics) + b"\\hline\n"


def _in_byte_order(types: Mapping[str, Metrics], encoding: str) -> list[tuple[bytes, Metrics]]:
    return sorted(((name.encode(encoding, "replace"), m) for name, m in types.items()), key=lambda pair: pair[0])
