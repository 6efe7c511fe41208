"""Find a student's answer to a code question in the notebook, without running anything."""

import ast
import re
from functools import cached_property

from ...assignments import functions_in, grade_id, question_of, statements_in
from ..submission import Cell, Submission


class CodeAnswer:
    """The cells that belong to the student's answer to `question`."""

    def __init__(self, submission: Submission, question: str) -> None:
        self.submission, self.question = submission, question
        self.functions = [node.name for node in functions_in(submission.graded_as.model_answer(question))]

    @cached_property
    def needed_names(self) -> set[str]:
        """The question's functions, and the names outside them that they use, also through helper functions."""
        definitions = [node for cell in self.submission.own_cells for node in functions_in(cell.source)]
        names: set[str] = set()
        new_names = set(self.functions)
        while new_names:
            names |= new_names
            used = [_global_names(node) for node in definitions if node.name in new_names]
            new_names = set().union(*used) - names
        return names

    def is_needed(self, source: str) -> bool:
        """Return True if this code defines one of the functions, or something that they use."""
        return any(defines(source, name) for name in self.needed_names)

    @cached_property
    def cells(self) -> list[Cell]:
        """The student's own cells for this question: the answer, its helpers, and the cells added beside it."""
        in_place = [*self.submission.cells_named(self.question), *self._added_cells]
        return [cell for cell in self.submission.own_cells if cell in in_place or self.is_needed(cell.source)]

    @cached_property
    def is_blank(self) -> bool:
        """Return True if all the functions are as we gave them, and the student wrote nothing else for them."""
        only_stubs = all(
            cell.kind == "code" and statements is not None and all(map(self._is_stub, statements))
            for cell, statements in ((cell, statements_in(cell.source)) for cell in self.cells)
        )
        return only_stubs and all(map(self._is_untouched, self.functions))

    def is_blank_for(self, test: str) -> bool:
        """Return True if the part of the answer that this test examines was plainly left blank."""
        if all(map(self._is_untouched, self.functions)):
            return self.is_blank
        words = set(re.findall(r"\w+", self.submission.graded_as.model_answer(test)))
        tested = [name for name in self.functions if name in words]
        return bool(tested) and all(map(self._is_untouched, tested))

    @cached_property
    def missing_functions(self) -> list[str]:
        """The question's functions that no cell of the notebook defines."""
        sources = [cell.source for cell in self.submission.cells]
        return [name for name in self.functions if not any(defines(source, name) for source in sources)]

    def _is_untouched(self, function: str) -> bool:
        """Return True if the function is in the notebook, and each definition of it is the one that we gave."""
        for cell in self.submission.own_cells:
            definitions = [node for node in functions_in(cell.source) if node.name == function]
            is_stub = bool(definitions) and all(map(self._is_stub, definitions))
            if defines(cell.source, function) and not is_stub:
                return False
        return function not in self.missing_functions

    def _is_stub(self, statement: ast.stmt) -> bool:
        return ast.dump(statement) in self._stubs

    @cached_property
    def _stubs(self) -> set[str]:
        cells = [cell for version in self.submission.versions for cell in version.stubs]
        sources = {cell.source for cell in cells if grade_id(cell) == self.question}
        return {ast.dump(statement) for source in sources for statement in statements_in(source) or []}

    @cached_property
    def _added_cells(self) -> list[Cell]:
        """The cells that the student inserted directly above or below this question's answer or checks."""
        found: list[Cell] = []
        inserted: list[Cell] = []
        follows_question = False
        for cell in self.submission.cells:
            origin = self.submission.origin(cell)
            if origin is None:
                inserted.append(cell)
                continue
            is_in_question = question_of(grade_id(origin)) == self.question
            if is_in_question or follows_question:
                found += inserted
            inserted, follows_question = [], is_in_question
        return found + inserted if follows_question else found


def defines(source: str, name: str) -> bool:
    """Return True if the text looks as if it defines this name. It works on code with syntax errors too."""
    word = rf"\b{re.escape(name)}\b"
    return bool(re.search(rf"(?m)(def|class) +{word}|import .*{word}|^(\w+ *, *)*{word}[\w, ]*=", source))


def has_syntax_error(cell: Cell) -> bool:
    """Return True for a code cell that Python cannot compile."""
    return cell.kind == "code" and statements_in(cell.source) is None


def _global_names(function: ast.FunctionDef) -> set[str]:
    nodes = list(ast.walk(function))
    variables = [node for node in nodes if isinstance(node, ast.Name)]
    assigned = {node.id for node in variables if isinstance(node.ctx, ast.Store)}
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
    return {node.id for node in variables} - assigned - parameters
