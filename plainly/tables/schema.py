"""The types with which tables are declared."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

COUNT = (0, None)
POSITIVE = (1, None)


@dataclass(frozen=True)
class Column:
    name: str
    type: str  # as DuckDB writes it
    description: str
    nullable: bool = False
    between: tuple[float | None, float | None] | None = None
    one_of: tuple[str, ...] | None = None

    @property
    def limits(self) -> str:
        """The allowed values, as text."""
        if self.one_of:
            return f"one of {', '.join(self.one_of)}"
        bounds = zip(("at least", "at most"), self.between or (None, None), strict=True)
        return " and ".join(f"{word} {bound}" for word, bound in bounds if bound is not None)


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    columns: tuple[Column, ...]
    key: tuple[str, ...]
    # A statement about each row, and the SQL condition that tests it. A condition calls
    # its own table `this`, and may look into the tables that the asset reads.
    rules: Mapping[str, str] = field(default_factory=dict, hash=False)

    @property
    def column_names(self) -> list[str]:
        return [column.name for column in self.columns]


def declare_probability(name: str, description: str, nullable: bool = False) -> Column:
    """Return a DOUBLE column whose values are in [0, 1]."""
    return Column(name, "DOUBLE", description, nullable, between=(0, 1))


ROLE = Column("role", "VARCHAR", "Which side the wiki is on.", one_of=("simple", "complex"))
SHARD = Column("shard", "VARCHAR", "The partition that the row came from.")
COUNTS = Column(
    "counts",
    "MAP(VARCHAR, BIGINT)",
    "What the shard read and dropped, by reason; empty for all but its first file.",
)


def add_shard_columns(shard_table: Table) -> Table:
    """Return a shard's table as it is stored, with the columns that describe the shard."""
    counts = (COUNTS,) if shard_table.name == "dump" else ()
    return replace(shard_table, columns=(ROLE, SHARD, *shard_table.columns, *counts))
