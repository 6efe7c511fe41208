"""Make words.csv and word_vectors.npy. Only this script needs WordNet and the language model.

    pip install huggingface_hub onnxruntime "tokenizers<0.23" pandas
    python data/make_words.py FOLDER

FOLDER holds the files of WordNet 3.0, for example from Debian's package wordnet-base.
"""

import re
import sys
from pathlib import Path

import numpy as np
import onnxruntime
import pandas as pd
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"  # sentence-transformers/all-MiniLM-L6-v2, exported to ONNX
# WordNet sorts its nouns into numbered "lexicographer files". We use ten of them as categories.
CATEGORY_OF_FILE_NUMBER = {
    5: "animal",
    6: "artefact",
    8: "body",
    12: "feeling",
    13: "food",
    15: "place",
    18: "person",
    20: "plant",
    27: "substance",
    28: "time",
}
MAX_WORDS_PER_CATEGORY = 130
OFFENSIVE_DEFINITION = re.compile("offensive|obscen|derogat|disparag|slur|vulgar|insult")


def noun_frequencies(wordnet):
    """Return how often each noun was used in its first sense in WordNet's sample of texts."""
    frequencies = {}
    for line in (wordnet / "cntlist.rev").read_text().splitlines():
        sense_key, sense_number, count = line.split()
        is_noun = "%1:" in sense_key
        if is_noun and sense_number == "1":
            frequencies[sense_key.split("%")[0]] = int(count)
    return frequencies


def first_sense(index_entry, all_senses):
    """Return the fields and the gloss (a definition with examples) of a noun's first sense.

    The noun's entry in the index ends with one byte offset into `all_senses` for each of its senses.
    """
    n_senses = int(index_entry[1])
    start = int(index_entry[-n_senses])
    line = all_senses[start : all_senses.index(b"\n", start)].decode()
    fields, _, gloss = line.partition(" | ")
    return fields, gloss


def common_nouns(wordnet):
    """Return a table of the most frequent nouns in each category, with the definition of their first sense."""
    frequencies = noun_frequencies(wordnet)
    all_senses = (wordnet / "data.noun").read_bytes()
    rows = []
    for line in (wordnet / "index.noun").read_text().splitlines():
        word, *index_entry = line.split()
        if word not in frequencies or not word.isalpha() or len(word) <= 2:
            continue
        fields, gloss = first_sense(index_entry, all_senses)
        category = CATEGORY_OF_FILE_NUMBER.get(int(fields.split()[1]))
        # WordNet marks slang, slurs and other special usage with ";u".
        is_neutral = ";u" not in fields and not OFFENSIVE_DEFINITION.search(gloss)
        # The index is in lower case, but the fields spell a proper name with a capital letter.
        is_proper_name = word not in fields.split()
        if category and is_neutral and not is_proper_name:
            definition = gloss.split('"')[0].strip(" ;:")  # The examples follow in quotation marks.
            rows.append((word, category, definition, frequencies[word]))
    table = pd.DataFrame(rows, columns=["word", "category", "definition", "frequency"])
    table = table.sort_values(["frequency", "word"], ascending=[False, True]).drop_duplicates("definition")
    return table.groupby("category").head(MAX_WORDS_PER_CATEGORY).drop(columns="frequency")


def text_vectors(texts):
    """Return a vector for each text: the mean of the model's outputs over its tokens, without normalising."""
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    model = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
    vectors = []
    for text in texts:
        tokens = tokenizer.encode(text)
        n_tokens_without_padding = sum(tokens.attention_mask)
        ids = np.array([tokens.ids[:n_tokens_without_padding]])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        token_vectors = model.run(None, inputs)[0][0]
        vectors.append(token_vectors.mean(axis=0))
    return np.array(vectors)


if __name__ == "__main__":
    data_folder = Path(__file__).parent
    words = common_nouns(Path(sys.argv[1]))
    words.to_csv(data_folder / "words.csv", index=False)
    np.save(data_folder / "word_vectors.npy", text_vectors(words["definition"]).astype(np.float16))
