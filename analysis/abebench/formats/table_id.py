"""The name of a table within a run."""

from typing import Any, Self

from pydantic_core import CoreSchema, core_schema


class TableId(str):
    """A table's id, EXPERIMENT/TABLE, as users write it and as files store it."""

    @classmethod
    def of(cls, experiment: str, table: str) -> Self:
        return cls(f"{experiment}/{table}")

    @property
    def parts(self) -> tuple[str, str]:
        """The experiment's id and the table's name."""
        experiment, _, table = self.partition("/")
        return experiment, table

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: Any) -> CoreSchema:
        return core_schema.no_info_after_validator_function(cls, core_schema.str_schema())
