"""What every scheme does with its objects. Each object runs in the form that it was made under."""

import hashlib
import json
import warnings
from collections.abc import Mapping
from typing import Any, Generic, TypeVar, cast

from abebench.crypto._native import Bound, DecryptionError, FormatError, Role, open_scheme
from abebench.crypto.choosing import Choice, published_choices
from abebench.crypto.items import Buffer, Form, Item, read_item, spoken

_Native = TypeVar("_Native", bound=Bound)
# No object depends on these, and a ciphertext must not tell of them.
_UNSTORED = ("policy", "key", "shape")
_OF_THE_MACHINE = ("backend", "threads")
_MOST_FORMS = 4  # That a scheme keeps open.


def _form_of(choice: Choice, given: Mapping[str, str], published: bool) -> Form:
    named = sorted((key, value) for key, value in given.items() if key not in _OF_THE_MACHINE)
    params = {key: value for key, value in choice.point.params.items() if key not in _UNSTORED}
    call = hashlib.sha256(json.dumps(named).encode()).digest()[:8]
    return Form(params, choice.security.notion, published or not choice.makes_keys, call)


class Scheme(Generic[_Native]):
    """A scheme. Its `params` and `security` are those of the keys that it makes."""

    roles: tuple[str, ...]

    def __init__(self, given: Mapping[str, str], as_published: bool, choice: Choice) -> None:
        self.name = choice.point.scheme
        self.params = choice.point.params
        self.security = choice.security
        self._given, self._as_published = given, as_published
        self._refusal = "" if choice.makes_keys else choice.warnings[0]
        self._job = choice.point.job("measure", 0)
        self._form = _form_of(choice, given, as_published)
        self._natives: dict[str, _Native] = {}
        self._admitted: Form = self._form

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_natives": {}}

    def __repr__(self) -> str:
        given = self.params | ({"as_published": True} if self._as_published else {})
        return f"scheme({self.name!r}, {', '.join(f'{k}={v!r}' for k, v in given.items())})"

    def load(self, stored: Buffer) -> Item:
        """Reads what bytes() gave, and warns if that is weaker than what this scheme makes.

        Raises FormatError for damaged bytes, or those of another scheme or other parameters.
        """
        item = read_item(self.name, stored)
        if item.role not in self.roles:
            raise FormatError(f"these bytes are not an object of {self.name}")
        form = self._admit(item)
        self._native(form).check(Role[item.role], item.native)
        if remark := self._remark_on(form):
            warnings.warn(f"this {self.name} {spoken(item.role)} {remark}", stacklevel=2)
        return item

    def _remark_on(self, form: Form) -> str:
        current = self._form
        if self._as_published:
            return ""
        if form.published:
            notion = form.notion.upper()
            return f"is of the scheme as published ({notion}), and stays so; make new keys"
        if form.notion != current.notion:
            return f"has the notion {form.notion.upper()}, and stays so"
        if form.call == current.call and form.params != current.params:
            return f"has other parameters than this call now gives, and keeps them: {form.params}"
        return ""

    def _published_form(self, item: Item) -> Form:
        """Finds the object's parameters among those that this call gives as published."""
        failure = FormatError("this object was made for other parameters")
        for index, choice in enumerate(published_choices(self.name, self._given)):
            form = _form_of(choice, self._given, True)
            try:
                self._native(form).check(Role[item.role], item.native)
            except FormatError as error:
                if "other parameters" not in str(error):
                    raise
                failure = failure if index else error
            else:
                return form
        raise failure

    def _admit(self, item: Item) -> Form:
        """Gives the object's form. It must come from this call, or fit this call's parameters."""
        if not item.form:  # Version 1 of the format states none.
            item.form = self._published_form(item)
        elif item.form.call != self._form.call and item.form != self._admitted:
            if item.form.published:
                self._published_form(item)
            else:
                self._native(self._form).check(Role[item.role], item.native)
            self._admitted = item.form
        return item.form

    def _native(self, form: Form) -> _Native:
        job = json.dumps(self._job | {"params": form.params})
        if job not in self._natives:
            if len(self._natives) == _MOST_FORMS:
                self._natives.clear()
            try:
                native = open_scheme(job)
            except (ValueError, RuntimeError) as error:
                if form == self._form:
                    raise
                raise FormatError(f"the object's parameters are damaged: {error}") from None
            self._natives[job] = cast(_Native, native)
        return self._natives[job]

    def _for_new_keys(self) -> Form:
        if self._refusal:
            raise ValueError(self._refusal)
        return self._form

    def _item(self, role: str, native: bytes, form: Form, **fields: Any) -> Item:
        return Item(self.name, role, native, form=form, **fields)

    def _form_for(self, **items: Item) -> Form:
        """Checks that each object has the role that names it, and gives the form of the first.

        That is a key, and the others must have its notion.
        """
        for role, item in items.items():
            if not isinstance(item, Item) or (item.scheme, item.role) != (self.name, role):
                found = repr(item) if isinstance(item, Item) else type(item).__name__
                advice = "; read it with load()" if isinstance(item, Buffer) else ""
                raise TypeError(f"expected a {self.name} {spoken(role)}, but got {found}{advice}")
        key, *others = items.values()
        form = self._admit(key)
        error = DecryptionError if "ciphertext" in items else ValueError
        for item in others:
            if (notion := (item.form or self._admit(item)).notion) != form.notion:
                raise error(
                    f"the {spoken(key.role)} has the notion {form.notion.upper()}, "
                    f"and refuses a {spoken(item.role)} of the notion {notion.upper()}"
                )
        return form
