"""The report of the *SEM 2012 scorer and of its NEGES variant, to the byte."""

from collections.abc import Mapping

ROWS = {
    "cue": "Cues",
    "scope": "Scopes(cue match)",
    "scope_no_cue": "Scopes(no cue match)",
    "scope_token": "Scope tokens(no cue match)",
    "event": "Negated(no cue match)",
    "full": "Full negation",
    "cue_b": "Cues B",
    "scope_b": "Scopes B (cue match)",
    "scope_no_cue_b": "Scopes B (no cue match)",
    "event_b": "Negated B (no cue match)",
    "full_b": "Full negation B",
}
RULE = "---------------------------+------+--------+------+------+------+---------------+------------+---------"
HEADER = "                            | gold | system | tp   | fp   | fn   | precision (%) | recall (%) | F1  (%) "


def shown_rows(metrics: Mapping[str, float]) -> dict[str, str]:
    return {row: label for row, label in ROWS.items() if f"{row}_f1" in metrics}


def report(metrics: Mapping[str, float]) -> str:
    def line(row: str, label: str) -> str:
        plain = row.removesuffix("_b")
        gold, system, fp, fn = (metrics[f"{plain}_{kind}"] for kind in ("gold", "system", "fp", "fn"))
        tp = metrics[f"{plain.removesuffix('_no_cue')}_tp"]  # The original prints the cue-match count in both rows.
        precision, recall, f1 = (metrics[f"{row}_{name}"] for name in ("precision", "recall", "f1"))
        counts = f"{label}: {gold:{32 - len(label)}} | {system:6} | {tp:4} | {fp:4} | {fn:4}"
        return f"{counts} | {precision:13.2f} | {recall:10.2f} | {f1:7.2f}"

    rows = shown_rows(metrics)
    lines = [
        RULE,
        HEADER,
        "-" + RULE,
        *(line(row, label) for row, label in rows.items() if not row.endswith("_b")),
        RULE,
        *(line(row, label) for row, label in rows.items() if row.endswith("_b")),
        RULE,
        f" # sentences: {metrics['sentences']}",
        f" # negation sentences: {metrics['negation_sentences']}",
        f" # negation sentences with errors: {metrics['wrong_negation_sentences']}",
        f" % correct sentences: {metrics['correct_sentences']:.2f}",
        f" % correct negation sentences: {metrics['correct_negation_sentences']:.2f}",
        "-" * 104,
    ]
    return "\n".join(lines) + "\n"
