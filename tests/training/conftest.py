import itertools
import json
import string

import pytest

NOUNS = ("mass", "speed", "charge", "width")


@pytest.fixture(scope="session")
def scibert_layout(tmp_path_factory):
    """A tiny BERT stored as SciBERT is: pickled pre-training weights and a vocabulary, with no tokenizer."""
    import torch
    import transformers

    folder = tmp_path_factory.mktemp("encoder")
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    words = ["let", "be", "the", "and", "then", "grows", "symbol", "description", "ordered", *NOUNS]
    pieces = [*special, *words, *string.ascii_lowercase, *string.punctuation]
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
    )
    torch.manual_seed(0)
    torch.save(transformers.BertForPreTraining(config).state_dict(), folder / "pytorch_model.bin")
    config.to_json_file(folder / "config.json")
    (folder / "vocab.txt").write_text("\n".join(pieces) + "\n")
    return folder


@pytest.fixture(scope="session")
def definitions(tmp_path_factory):
    """A corpus file of paragraphs that each define two symbols and repeat the first."""
    records = {}
    for (one, other), (x, y) in itertools.product(itertools.permutations(NOUNS, 2), ("ab", "ba")):
        text = f"Let ${x}$ be the {one} and ${y}$ the {other}. Then ${x}$ grows."
        starts = [5, text.index(one), text.index(f"${y}$") + 1, text.index(other), text.rindex(f"${x}$") + 1]
        kinds = ["SYMBOL", "PRIMARY", "SYMBOL", "PRIMARY", "SYMBOL"]
        entities = {
            f"T{at}": {"eid": f"T{at}", "label": kind, "start": start, "end": start + len(word), "text": word}
            for at, (kind, start, word) in enumerate(zip(kinds, starts, [x, one, y, other, x], strict=True))
        }
        links = [("Direct", "T1", "T0"), ("Direct", "T3", "T2"), ("Corefer-Symbol", "T4", "T0")]
        relations = {
            f"R{at}": {"rid": f"R{at}", "label": label, "arg0": source, "arg1": target}
            for at, (label, source, target) in enumerate(links)
        }
        records[f"p{len(records)}"] = {"text": text, "entity": entities, "relation": relations}
    path = tmp_path_factory.mktemp("labels") / "definitions.json"
    path.write_text(json.dumps(records))
    return path
