"""The baselines, the comparison of all methods, and the report. No ranker reads these tables."""

import dagster as dg
import polars as pl

from plainly.drop_reasons import DropReason
from plainly.evaluation.pair_files import load_lists
from plainly.lexicon.report.page import (
    PAIRS_PER_METHOD,
    MethodSummary,
    ReportData,
    describe_report,
    render_report,
)
from plainly.storage.database import Database, Rows
from plainly.storage.settings import Settings
from plainly.tables.articles import ARTICLE_EVALUATION
from plainly.tables.evaluation import EVALUATION, METHOD_OVERLAP, METHODS, REPORT, REPORT_FILE
from plainly.tables.extraction import DUMP, REVISIONS
from plainly.tables.lexicon import CANDIDATE_PAIRS, LEXICON, SUBSTITUTIONS
from plainly.tables.paper import COUNTED_EDITS, FREQUENT_RANKING, RANDOM_RANKING, TOPIC_COUNTS
from plainly.tables.refinements import EDIT_FATES
from plainly.tables.schema import Table

from .factory import BuildResult, define_sql_asset, define_table_asset

GROUP = "evaluation"
_METHOD_NAMES = [table.name for table in METHODS]
_FUNNEL_TABLES = (DUMP, REVISIONS, EDIT_FATES, SUBSTITUTIONS, CANDIDATE_PAIRS)

frequent_ranking = define_sql_asset(FREQUENT_RANKING, inputs=[COUNTED_EDITS], group="baselines")
random_ranking = define_sql_asset(
    RANDOM_RANKING, inputs=[COUNTED_EDITS], group="baselines", settings=["ranking.random_seed"]
)


@define_table_asset(EVALUATION, inputs=METHODS, group=GROUP, settings=["reference_lists"])
def build_evaluation(database: Database, settings: Settings) -> Rows:
    database.register_rankings(_METHOD_NAMES)
    return database.run_query("evaluation", listed=load_lists(database.home, settings))


@define_table_asset(METHOD_OVERLAP, inputs=METHODS, group=GROUP)
def build_method_overlap(database: Database, _: Settings) -> Rows:
    database.register_rankings(_METHOD_NAMES)
    return database.run_query("method_overlap")


@define_table_asset(
    REPORT,
    inputs=[*METHODS, EVALUATION, TOPIC_COUNTS, ARTICLE_EVALUATION, *_FUNNEL_TABLES],
    group="report",
    settings=["ranking.alpha"],
    kind="html",
)
def build_report(database: Database, settings: Settings) -> BuildResult:
    def summarize_method(table: Table) -> MethodSummary:
        rows = database.get_rows(table)
        top = rows.order("rank").limit(PAIRS_PER_METHOD).select("source, target, score")
        return MethodSummary(table, len(rows), top.pl())

    reasons = [{"code": r.name, "reason": r.value, "table_name": r.table} for r in DropReason]
    data = ReportData(
        wikis=database.get_rows(DUMP).select("role, wiki").distinct().order("1 DESC, 2").pl(),
        lexicon=database.get_rows(LEXICON).order("rank").pl(),
        methods=list(map(summarize_method, METHODS)),
        attested=database.get_rows(EVALUATION).filter("attested IS NOT NULL").order("k").pl(),
        rates=database.run_query("report_rates").pl(),
        alpha=settings.ranking.alpha,
        funnel=database.run_query("report_funnel", drop_reasons=pl.DataFrame(reasons)).pl(),
        articles=database.get_rows(ARTICLE_EVALUATION).pl(),
    )
    page, path = render_report(data), database.home.root / REPORT_FILE
    return BuildResult(describe_report(page), {"page": dg.MetadataValue.path(path)}, {path: page})
