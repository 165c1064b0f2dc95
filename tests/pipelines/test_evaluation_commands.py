import csv
import json

from tests.helpers import query_rows, run_failing, run_plainly
from tests.operations.helpers import invoke_command


def test_evaluate_scores_methods_and_files_alike_and_remembers_the_lists(demo_copy, tmp_path):
    listed, external = tmp_path / "list.tsv", tmp_path / "theirs.csv"
    listed.write_text("complex\tsimple\nutilize\tuse|employ\nPrior to\tbefore\n")
    external.write_text("a,the\nutilize,use\nbig,huge\nutilize,employ\n")
    lexicon = query_rows(demo_copy, "FROM lexicon")
    report = json.loads(
        invoke_command("evaluate", "--home", demo_copy, "--list", listed, "--ranking", external,
             "--at", 2, "--at", 100, "--format", "json")
    )  # fmt: skip
    assert [list(row.values()) for row in report["methods"][-2:]] == [
        ["theirs.csv", 2, 4, 1, 0.5],
        ["theirs.csv", 100, 4, 2, 0.5],
    ]
    assert {"k": 100, "method": "theirs.csv", "other": "lexicon", "shared": 1} in report["overlap"]

    listed.unlink()
    stored = "SELECT pairs, attested FROM evaluation WHERE method = 'lexicon' AND k = 100"
    assert query_rows(demo_copy, stored) == [(len(lexicon), 2)]
    assert "The lists hold 3 pairs" in invoke_command("evaluate", "--home", demo_copy)
    assert query_rows(demo_copy, "FROM lexicon") == lexicon


def test_a_round_of_judging(demo_copy, tmp_path):
    home, directory = ("--home", demo_copy), tmp_path / "round"
    methods = ("--method", "lexicon", "--method", "frequent_ranking")
    invoke_command("sheets", "export", directory, *home, *methods, "--top", 4, "--deep-sample", 5)
    lexicon = query_rows(demo_copy, "SELECT source, target FROM lexicon")
    good = set(lexicon[1:])
    blank = list(csv.DictReader((directory / "sheet.csv").read_text("utf-8-sig").splitlines()))

    def fill_sheet(name, incomplete=False):
        lines = ["item;label"]
        for row in blank:
            pair = row["first"], row["second"]
            label = "simpler" if pair in good else "more complex" if pair[::-1] in good else "equal"
            lines.append(f"{row['item']};{'unrelated' if incomplete else label}")
        (directory / name).write_text("\n".join(lines))
        return directory / name

    panel = [directory / "key.csv", fill_sheet("c.csv", incomplete=True)]
    panel += [f"--group=native={fill_sheet('a.csv')}", f"--group=native={fill_sheet('b.csv')}"]
    report = json.loads(invoke_command("sheets", "score", *panel, "--format", "json"))
    top, frequent, sample = report["precision"]
    assert (top["method"], top["precision"]) == ("lexicon, top 4", 0.75)
    assert (frequent["pairs"], sample["pairs"]) == (4, 5)
    everyone, natives = report["agreement"]
    assert everyone["kappa"] < natives["kappa"] == 1
    assert "75%" in invoke_command("sheets", "score", *panel, "--decide-by", "native")

    invoke_command("sheets", "learn", *panel, *home)
    learned = set(query_rows(demo_copy, "SELECT source, target FROM lexicon"))
    assert lexicon[0] not in learned and learned >= good
    invoke_command("sheets", "forget", *home)
    assert query_rows(demo_copy, "SELECT source, target FROM lexicon") == lexicon


def test_evaluate_reports_the_columns_that_it_took_and_accepts_their_names(tmp_path):
    (tmp_path / "list.csv").write_text("Simple word,Complex word\nuse,utilize\n")
    (tmp_path / "run.csv").write_text("a,b,p\nbig,huge,0.1\nutilize,use,0.9\n")
    arguments = ["evaluate", "--list=list.csv", "--ranking=run.csv", "--at=1", "--format=json"]
    assert "run.csv, line 1: the columns are unclear" in run_failing(*arguments, cwd=tmp_path)
    result = run_plainly(*arguments, "--columns=run.csv=a,b,p", cwd=tmp_path)
    assert json.loads(result.stdout)["methods"][0]["attested"] == 1
    assert result.stderr.splitlines() == [
        "plainly: run.csv: 'a' → 'b'; highest 'p' first; line 2 is 'big' → 'huge'",
        "plainly: list.csv: 'Complex word' → 'Simple word'; line 2 is 'utilize' → 'use'",
    ]
