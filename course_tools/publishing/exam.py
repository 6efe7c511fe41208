"""`course exam`: the printed test and its key. The questions stay in `solutions/exam/`."""

import sys
from collections.abc import Sequence
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

import mistune
from nbformat.v4 import new_markdown_cell, new_notebook

from course_utils._input import InputError

from ..assignments import SOLUTIONS, load_assignments
from ..assignments.pages import page

PRACTICE_SEED = 0


def exam(seed: int, folder: Path, later: Sequence[int] = ()) -> None:
    """Write `paper.html` and `key.html`, ready to print. Each `later` lecture adds a question."""
    source, title = exam_source(), "Practice test" if seed == PRACTICE_SEED else "Test"
    if unknown := set(later) - set(source.LATER):
        raise InputError(f"--with takes lectures from {list(source.LATER)}, but got {sorted(unknown)}.")
    questions = source.questions(seed, sorted(set(later)))
    markdown: Any = mistune.create_markdown(plugins=["table"])
    paper, key = [markdown(_instructions(source, questions))], [f"<p>Seed {seed}.</p>"]
    for number, question in enumerate(questions, start=1):
        asked = markdown(_asked(number, question))
        paper.append(f'<section>{asked}<div class="room"></div></section>')
        key.append(f'<section>{asked}<div class="answer">{markdown(question.answer)}</div></section>')
    pages = {"paper.html": page(title, "".join(paper)), "key.html": page(f"{title}: key", "".join(key))}
    for name, text in pages.items():
        if (folder / name).exists() and (folder / name).read_text("utf-8") != text:
            raise InputError(f"{folder / name} belongs to another paper. Name a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in pages.items():
        (folder / name).write_text(text, "utf-8")


def practice_notebook() -> Any:
    """The practice paper, without its key."""
    source = exam_source()
    core, every = source.questions(PRACTICE_SEED), source.questions(PRACTICE_SEED, source.LATER)
    texts = [f"# Practice test\n\n{_instructions(source, core)}"]
    texts += [_asked(number, question) for number, question in enumerate(every, 1)]
    texts.insert(
        len(core) + 1, "# Further questions\n\nOne on each lecture after the core, if your class took it."
    )
    return new_notebook(
        cells=[new_markdown_cell(text, id=f"part-{number}") for number, text in enumerate(texts)],
        metadata={
            "kernelspec": {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}
        },
    )


def _instructions(source: Any, questions: list[Any]) -> str:
    return source.INSTRUCTIONS.format(points=sum(question.points for question in questions))


def _asked(number: int, question: Any) -> str:
    return f"## {number}. {question.title} ({question.points} points)\n\n{question.text}"


def exam_source() -> Any:
    """The package `solutions/exam`, which is on nobody's import path."""
    load_assignments()  # explains a missing solutions/
    spec: Any = spec_from_file_location("course_exam", SOLUTIONS / "exam/__init__.py")
    sys.modules[spec.name] = source = module_from_spec(spec)
    spec.loader.exec_module(source)
    return source
