"""The paper's edit model, the spam operation, and their re-estimation by EM."""

from plainly.ranking.mixture import estimate_mixture
from plainly.storage.database import Database, Rows
from plainly.storage.settings import Settings
from plainly.tables.extraction import REVISIONS
from plainly.tables.paper import (
    COUNTED_EDITS,
    EDIT_MODEL_ESTIMATES,
    EDIT_PROBABILITIES,
    TOPIC_COUNTS,
)
from plainly.tables.refinements import EDIT_FATES, EM_RANKING, SPAM_ESTIMATES

from .factory import define_sql_asset, define_table_asset

GROUP = "edit_model"
_SETTINGS = ["ranking.alpha", "ranking.min_containing_topics"]


@define_table_asset(
    EDIT_PROBABILITIES,
    inputs=[TOPIC_COUNTS, COUNTED_EDITS, REVISIONS],
    group=GROUP,
    settings=_SETTINGS,
)
def build_edit_probabilities(database: Database, _: Settings) -> Rows:
    return database.run_query("edit_probabilities", topic_floors=database.run_query("topic_floors"))


edit_model_estimates = define_sql_asset(
    EDIT_MODEL_ESTIMATES, inputs=[EDIT_PROBABILITIES], group=GROUP
)
spam_estimates = define_sql_asset(SPAM_ESTIMATES, inputs=[EDIT_FATES], group=GROUP)


@define_table_asset(
    EM_RANKING,
    inputs=[EDIT_FATES, TOPIC_COUNTS, EDIT_PROBABILITIES, REVISIONS],
    group=GROUP,
    settings=_SETTINGS,
    kind="numpy",
)
def build_em_ranking(database: Database, settings: Settings) -> Rows:
    observed = database.run_query("mixture_observations").pl()
    mixture = estimate_mixture(observed, settings.ranking.alpha)
    floors = database.run_query("topic_floors")
    return database.run_query("em_ranking", mixture=mixture, topic_floors=floors)
