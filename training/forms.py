"""Train the form classifiers, and print their scores cross-validated by site.

    python -m training.forms FOLDER

FOLDER/forms.jsonl.gz has one form a line: site, url, page_title, html, searchable and topic
(shopping, other or null). Train again after changing the word lists in extraction/forms/clues.py.

The shipped parameters hold checksums of words, not text. They come from the annotated forms of
Formasaurus (Mikhail Korobov, MIT licence), with model-labelled topics.
"""

import argparse
import gzip
import html
import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from math import log
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.metrics import f1_score
from sklearn.svm import LinearSVC

from extraction.forms import judging
from extraction.forms.c45 import Tree, classify, learn_tree
from extraction.forms.controls import Form, find_forms
from extraction.forms.structure import search_words, structure_features
from extraction.forms.terms import LinearSvm, form_terms, tf_idf
from extraction.page import parse_page

CREDIT = (
    "Trained on the annotated forms of Formasaurus (Mikhail Korobov, MIT licence, commit"
    " 4bb46a95c785). Whether a form searches goods is model-labelled."
)
PRUNING_CONFIDENCE = 0.05
SVM_COST = 0.3
FOLDS = 5
SHUFFLES = 5


@dataclass(frozen=True)
class Example:
    site: str
    features: dict[str, float]
    terms: dict[str, float]
    searchable: bool
    shopping: bool | None  # None for other forms, and where it is unclear
    by_hand_rule: bool


def read_examples(folder: Path) -> Iterator[Example]:
    with gzip.open(folder / "forms.jsonl.gz", "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            source = f"<title>{html.escape(row['page_title'] or '')}</title><body>{row['html']}"
            form = find_forms(parse_page(source, row["url"]))[0]
            shopping = row["topic"] == "shopping" if row["topic"] else None
            features, terms = structure_features(form), form_terms(form)
            yield Example(
                row["site"], features, terms, row["searchable"], shopping, hand_rule(form)
            )


def train_tree(examples: Sequence[Example]) -> Tree:
    cases = [(example.features, example.searchable) for example in examples]
    return learn_tree(cases, confidence=PRUNING_CONFIDENCE)


def hand_rule(form: Form) -> bool:
    """The baseline for the tree: more signs of a search than of another purpose."""
    has = structure_features(form)
    signs_for = sum(search_words(form)) + has["search_in_text"] + has["query_name"] + has["refine"]
    signs_against = has["account"] + has["message"] + has["purchase"]
    return signs_for > signs_against + 2 * bool(has["private_controls"])


def train_svm(examples: Sequence[Example]) -> LinearSvm:
    labelled = [example for example in examples if example.shopping is not None]
    # Sites are the documents, or one site's many forms would make its words look common.
    uses = {(term, example.site) for example in labelled for term in example.terms}
    sites = len({example.site for example in labelled})
    counts = Counter(term for term, _ in sorted(uses))
    idf = {term: round(1 + log(sites / count), 2) for term, count in counts.items()}
    columns = DictVectorizer(sparse=False)
    vectors = columns.fit_transform([tf_idf(example.terms, idf) for example in labelled])
    svm = LinearSVC(C=SVM_COST, class_weight="balanced", random_state=0)
    svm.fit(vectors, [example.shopping for example in labelled])
    weights = dict(zip(columns.feature_names_, svm.coef_[0].round(4).tolist(), strict=True))
    return LinearSvm(idf, weights, round(float(svm.intercept_[0]), 4))


def splits(examples: Sequence[Example]) -> Iterator[tuple[list[Example], list[Example]]]:
    sites = sorted({example.site for example in examples})
    for seed in range(SHUFFLES):
        random.Random(seed).shuffle(sites)
        for fold in range(FOLDS):
            unseen = set(sites[fold::FOLDS])
            yield (
                [example for example in examples if example.site not in unseen],
                [example for example in examples if example.site in unseen],
            )


def cross_validate(examples: Sequence[Example]) -> None:
    answers: dict[str, list[tuple[bool, bool]]] = defaultdict(list)
    for seen, unseen in splits(examples):
        tree, svm = train_tree(seen), train_svm(seen)
        for example in unseen:
            answers["searchable"].append((example.searchable, classify(tree, example.features)))
            answers["hand rule"].append((example.searchable, example.by_hand_rule))
            if example.shopping is not None:
                answers["shopping"].append((example.shopping, svm.margin(example.terms) > 0))
    for question, pairs in answers.items():
        print(f"{question}: F1 {f1_score(*zip(*pairs, strict=True)):.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    examples = list(read_examples(parser.parse_args().folder))
    cross_validate(examples)
    tree, svm = asdict(train_tree(examples)), asdict(train_svm(examples))
    parameters = json.dumps({"credit": CREDIT, "tree": tree, "svm": svm}, separators=(",", ":"))
    Path(judging.__file__).with_name(judging.PARAMETERS_FILE).write_text(f"{parameters}\n")


if __name__ == "__main__":
    main()
